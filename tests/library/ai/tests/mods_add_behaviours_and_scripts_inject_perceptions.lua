local notes = require("@notes")
local ai = require("@std/ai")
require("./_cast")

local v = vector.create

ai.action("wave", function()
    notes.add("waved")
    return true
end)
ai.behavior("greet", {
    score = function(_, mind) return mind.contact and 1 end,
    plan = function()
        return { { action = "wave", hold_fire = true }, { action = "wait", hold_fire = true, seconds = 9 } }
    end,
})
data.add("brain_polite", { behaviors = { "guard", "attack", "greet" } })

test("mods add behaviours and scripts inject perceptions", function()
    world.spawn("floor", { position = v(0, -0.5, 0) })
    local bot = world.spawn("bot", { position = v(0, 0.9, 0), brain = "polite" })
    local enemy = world.spawn("person", { position = v(0, 0.9, 9) })
    task.wait(0.5)
    test.equal({ bot.activity, bot.awareness }, { "guard", 0 })
    bot:send("perceive", { source = enemy })
    task.wait(1.5)
    test.equal({ bot.activity, bot.alertness }, { "greet", "alert" })
    notes.expect("waved")
    assert(bot:aim_direction().z > 0.9 and enemy.health == enemy.max_health)
    bot:kill()
    bot:revive(v(40, 0.9, -40))
    task.wait(0.5)
    test.equal({ bot.activity, bot.alertness }, { "guard", "calm" })
end)
