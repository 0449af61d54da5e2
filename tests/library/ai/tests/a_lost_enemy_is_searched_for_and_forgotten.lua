require("./_cast")

local v = vector.create

data.add("personality_forgetful", { base = "veteran", sight_range = 30, memory = 6, calm_rate = 0.5 })

test("a lost enemy is searched for and forgotten", function()
    world.spawn("floor", { position = v(0, -0.5, 0) })
    local bot = world.spawn("bot", { position = v(0, 0.9, 0), personality = "forgetful" })
    local enemy = world.spawn("person", { position = v(0, 0.9, -12) })
    test.wait_until(function() return bot.alertness == "alert" end, 3)
    enemy:teleport(v(55, 0.9, 55))
    test.wait_until(function() return bot.activity == "search" end, 5)
    test.wait_until(function() return bot.position.z < -9 end, 5)
    test.wait_until(function() return bot.alertness == "calm" end, 9)
    test.wait_until(function() return vector.magnitude(bot.position) < 1.5 end, 12)
end)
