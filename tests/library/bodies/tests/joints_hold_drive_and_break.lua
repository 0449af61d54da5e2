local notes = require("@notes")
local v = vector.create

world.class("weight", {
    body = { kind = "dynamic", mass = 10 },
    on_joint_break = function(self, other, joint) notes.add(self.name, other and other.name, joint:is_alive()) end,
})

local count = 0
local function weight(name)
    count = count + 1
    return world.spawn("weight", { name = name, position = v(10 * count, 0, 0) })
end

test("joints hold drive and break", function()
    local held, dropped, door, wheel, lift = weight("held"), weight("dropped"), weight(), weight(), weight()
    local hanging, sprung, swinging = weight(), weight(), weight()
    local beam = world.spawn("weight", { name = "beam", position = v(20, 2, 0), body = { kind = "static" } })
    local weld = physics.joint("fixed", held, nil, { break_force = 130 })
    physics.joint("rope", dropped, beam, { break_force = 70 })
    local hinge = physics.joint("hinge", door, nil, { min = 0, max = 1, motor_speed = 3 })
    physics.joint("hinge", wheel, nil, { axis = v(1, 0, 0), motor_speed = 5 })
    local slider = physics.joint("slider", lift, nil, { motor_target = 2, stiffness = 900 })
    local rope = physics.joint("rope", hanging, nil, { other_anchor = hanging.position + v(0, 1, 0), length = 2 })
    physics.joint(
        "spring",
        sprung,
        nil,
        { other_anchor = sprung.position + v(0, 3, 0), stiffness = 490, damping = 140 }
    )
    local ball =
        physics.joint("ball", swinging, nil, { anchor = swinging.position + v(2, 0, 0), axis = v(1, 0, 0), max = 0.5 })
    test.ticks(90)
    notes.expect("dropped beam false, beam dropped false")
    test.near(held.position, v(10, 0, 0), 0.01)
    test.near(hinge:position(), 1, 0.02)
    test.near(door.rotation.y, 1, 0.02)
    test.near(wheel.angular_velocity, v(5, 0, 0), 0.05)
    test.near(slider:position(), 2, 0.05)
    test.near(rope:position(), 2, 0.02)
    test.near(sprung.position.y, -0.2, 0.02)
    test.near(ball:position(), 0.5, 0.05)
    assert(held:joints()[1] == weld and weld ~= rope and weld:entities() == held)

    hinge:change({ motor_target = 0.25 })
    weld:change({ break_force = 50 })
    rope:destroy()
    lift:destroy()
    test.ticks(60)
    notes.expect("held nil false")
    test.near(hinge:position(), 0.25, 0.02)
    assert(hanging.position.y < -4 and not slider:is_alive() and slider:position() == nil)

    test.errors(function() hinge:change({ length = 1 }) end, "has no `length`")
    test.errors(function() hinge:change({ min = 2 }) end, "`min` must be")
    test.errors(function() physics.joint("ball", door, door) end, "two different")
    test.errors(function() physics.joint("hinge", door, nil, { axis = v(0, 0, 0) }) end, "`axis` is zero")
end)
