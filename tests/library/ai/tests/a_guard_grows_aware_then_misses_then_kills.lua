local notes = require("@notes")
require("@std/ai")
require("@std/life")
require("@std/weapons")

local v = vector.create

world.class("floor", { body = { size = v(120, 1, 120) } })
world.class("bot", {
    components = { "character", "life", "armed", "ai" },
    properties = { team = "red", weapon = "std_rifle", remains = "keep" },
    on_bark = function(_, kind) notes.add(kind) end,
})
world.class("person", { components = { "character", "life" }, properties = { team = "blue", max_health = 1e5 } })

local shots = 0
events.on("weapon_fired", function() shots = shots + 1 end)

local function wait_until(seconds, what, condition)
    for _ = 1, seconds * 10 do
        if condition() then return end
        task.wait(0.1)
    end
    error(what .. " did not happen within " .. seconds .. " s", 2)
end

test("a guard grows aware then misses then kills", function()
    world.spawn("floor", { position = v(0, -0.5, 0) })
    local bot = world.spawn("bot", { position = v(0, 0.9, 10) })
    local intruder = world.spawn("person", { position = v(0, 0.9, -10), max_health = 60, remains = "keep" })
    wait_until(3, "suspicion", function() return bot.alertness == "suspicious" end)
    assert(bot.awareness < 1 and bot.target == intruder and shots == 0)
    wait_until(4, "a shot", function() return shots > 0 end)
    assert(bot.alertness == "alert" and bot.fighting)
    test.equal(intruder.health, 60)
    notes.expect("suspicious, contact")
    wait_until(15, "the kill", function() return intruder.dead end)
    task.wait(0.5)
    assert(bot.target == nil and not bot.intent.fire)
end)
