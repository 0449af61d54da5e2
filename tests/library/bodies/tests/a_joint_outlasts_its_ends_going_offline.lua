local v = vector.create

world.class("eye", {})
world.class("thing", { body = { kind = "dynamic", mass = 10 } })

test("a joint outlasts its ends going offline", function()
    local beam = world.spawn("thing", { position = v(0, 3, 0), body = { kind = "kinematic" } })
    local lamp = world.spawn("thing")
    local rope = physics.joint("rope", lamp, beam)
    world.add_observer(world.spawn("eye"))
    for _, absent in ipairs({ { beam }, { beam, lamp }, {} }) do
        beam.can_switch_online, lamp.can_switch_online = absent[1] == nil, absent[2] == nil
        test.ticks(50)
        assert(beam.online == (absent[1] == nil) and lamp.online == (absent[2] == nil))
        test.near(lamp.position, v(0, 0, 0), 0.02)
    end
    test.ticks(150)
    beam.velocity = v(0, 1, 0)
    test.ticks(60)
    test.near(lamp.position, v(0, 1, 0), 0.1)
    beam:destroy()
    test.ticks(60)
    assert(not rope:is_alive() and #lamp:joints() == 0 and lamp.position.y < -2)
end)
