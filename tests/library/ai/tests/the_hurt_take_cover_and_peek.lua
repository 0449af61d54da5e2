require("./_cast")

local v = vector.create

test("the hurt take cover and peek", function()
    world.spawn("floor", { position = v(0, -0.5, 0) })
    world.spawn("wall", { position = v(4, 0.6, 6), body = { size = v(6, 1.2, 1) } })
    local bot = world.spawn("bot", { position = v(4, 0.9, 3) })
    local enemy = world.spawn("person", { position = v(4, 0.9, -14) })
    task.wait(0.1)
    bot:send("damage", { amount = 5, kind = "bullet", attacker = enemy })
    test.wait_until(function() return bot.stance == "crouch" and bot.position.z > 6.5 end, 8)
    test.equal(bot.activity, "cover")
    assert(physics.raycast(bot.position, enemy:eye() - bot.position, 3, { ignore = bot }))
    local health = enemy.health
    test.wait_until(function() return enemy.health < health end, 12)
    assert(bot.stance == "stand" and bot.position.z > 6.5)
end)
