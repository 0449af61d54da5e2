local notes = require("@notes")
local ai = require("@std/ai")
require("@std/life")
require("@std/weapons")

local v = vector.create

world.class("floor", { body = { size = v(200, 1, 200) } })
world.class("bot", {
    components = { "character", "life", "armed", "ai" },
    properties = { team = "red", weapon = "std_rifle", remains = "keep" },
})
world.class("person", { components = { "character", "life" }, properties = { team = "blue", max_health = 1e5 } })

data.add("personality_deaf", { hearing = 0 })
events.on("alarm", function(_, team) notes.add("alarm", team) end)
events.on("squad_defeated", function(squad) notes.add("defeated", squad.name) end)

local function wait_until(seconds, what, condition)
    for _ = 1, seconds * 10 do
        if condition() then return end
        task.wait(0.1)
    end
    error(what .. " did not happen within " .. seconds .. " s", 2)
end

test("a squad shares takes turns and calls for help", function()
    world.spawn("floor", { position = v(0, -0.5, 0) })
    local enemy = world.spawn("person", { position = v(0, 0.9, -12), max_attackers = 2 })
    local bots = {}
    for index = 1, 5 do
        local fields = { position = v(index * 3 - 9, 0.9, 0), squad = "camp", personality = "deaf" }
        fields.rotation = v(0, index == 1 and 0 or math.pi, 0)
        bots[index] = world.spawn("bot", fields)
    end
    ai.squad("camp").alarm_delay = 2
    local reserve = world.spawn("squad", { position = v(90, 1, 90), team = "red", spawns = { "bot" } })
    wait_until(4, "the news", function() return bots[5].alertness == "alert" end)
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
