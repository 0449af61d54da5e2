local notes = require("@notes")
local ai = require("@std/ai")
require("./_cast")

local v = vector.create

data.add("personality_deaf", { hearing = 0 })
events.on("alarm", function(_, team) notes.add("alarm", team) end)
events.on("squad_defeated", function(squad) notes.add("defeated", squad.name) end)

test("a squad shares takes turns and calls for help", function()
    world.spawn("floor", { position = v(0, -0.5, 0), body = { size = v(200, 1, 200) } })
    local enemy = world.spawn("person", { position = v(0, 0.9, -12), max_attackers = 2 })
    local bots = {}
    for index = 1, 5 do
        local fields = { position = v(index * 3 - 9, 0.9, 0), squad = "camp", personality = "deaf" }
        fields.rotation = v(0, index == 1 and 0 or math.pi, 0)
        bots[index] = world.spawn("bot", fields)
    end
    ai.squad("camp").alarm_delay = 2
    local reserve = world.spawn("squad", { position = v(90, 1, 90), team = "red", spawns = { "bot" } })
    test.wait_until(function() return bots[5].alertness == "alert" end, 4)
    local shooters, has_flanked = {}, false
    for _ = 1, 70 do
        task.wait(0.1)
        local firing = 0
        for index, bot in ipairs(bots) do
            if bot.intent.fire then
                firing, shooters[index] = firing + 1, true
            end
            has_flanked = has_flanked or bot.activity == "flank"
        end
        assert(firing <= 2, "too many fire at once")
    end
    local count = 0
    for _ in pairs(shooters) do
        count = count + 1
    end
    assert(count > 2 and has_flanked and enemy.health < enemy.max_health)
    assert(reserve:members()[1].position.x < 85)
    for _, bot in ipairs(bots) do
        bot:kill()
    end
    task.wait(1.1)
    notes.expect("alarm red, defeated camp")
end)
