require("./_cast")

local v = vector.create

test("bots run from grenades and civilians from enemies", function()
    world.spawn("floor", { position = v(0, -0.5, 0) })
    local bot = world.spawn("bot", { position = v(-40, 0.9, 40) })
    local farmer =
        world.spawn("bot", { position = v(20, 0.9, 0), personality = "civilian", brain = "civilian", weapon = "" })
    world.spawn("person", { position = v(20, 0.9, -6) })
    task.wait(0.3)
    events.emit("danger", v(-39, 0, 40), 6, 2.5)
    task.wait(2)
    assert(bot.activity == "evade" and vector.magnitude(bot.position - v(-39, 0, 40)) > 6)
    test.wait_until(function() return farmer.position.z > 10 end, 3)
    test.equal(farmer.activity, "flee")
end)
