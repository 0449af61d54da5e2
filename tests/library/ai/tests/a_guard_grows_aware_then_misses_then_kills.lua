local notes = require("@notes")
require("./_cast")

local v = vector.create

world.patch("bot", { on_bark = function(_, kind) notes.add(kind) end })

local shots = 0
events.on("weapon_fired", function() shots = shots + 1 end)

test("a guard grows aware then misses then kills", function()
    world.spawn("floor", { position = v(0, -0.5, 0) })
    local bot = world.spawn("bot", { position = v(0, 0.9, 10) })
    local intruder = world.spawn("person", { position = v(0, 0.9, -10), max_health = 60, remains = "keep" })
    test.wait_until(function() return bot.alertness == "suspicious" end, 3)
    assert(bot.awareness < 1 and bot.target == intruder and shots == 0)
    test.wait_until(function() return shots > 0 end, 4)
    assert(bot.alertness == "alert" and bot.fighting)
    test.equal(intruder.health, 60)
    notes.expect("suspicious, contact")
    test.wait_until(function() return intruder.dead end, 15)
    task.wait(0.5)
    assert(bot.target == nil and not bot.intent.fire)
end)
