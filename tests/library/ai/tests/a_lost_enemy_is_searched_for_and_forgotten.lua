require("@std/ai")
require("@std/life")
require("@std/weapons")

local v = vector.create

world.class("floor", { body = { size = v(120, 1, 120) } })
world.class("bot", {
    components = { "character", "life", "armed", "ai" },
    properties = { team = "red", weapon = "std_rifle", remains = "keep" },
})
world.class("person", { components = { "character", "life" }, properties = { team = "blue", max_health = 1e5 } })

data.add("personality_forgetful", { base = "veteran", sight_range = 30, memory = 6, calm_rate = 0.5 })

local function wait_until(seconds, what, condition)
    for _ = 1, seconds * 10 do
        if condition() then return end
        task.wait(0.1)
    end
    error(what .. " did not happen within " .. seconds .. " s", 2)
end

test("a lost enemy is searched for and forgotten", function()
    world.spawn("floor", { position = v(0, -0.5, 0) })
    local bot = world.spawn("bot", { position = v(0, 0.9, 0), personality = "forgetful" })
    local enemy = world.spawn("person", { position = v(0, 0.9, -12) })
    wait_until(3, "contact", function() return bot.alertness == "alert" end)
    enemy:teleport(v(55, 0.9, 55))
    wait_until(5, "the search", function() return bot.activity == "search" end)
    wait_until(5, "reaching the last known place", function() return bot.position.z < -9 end)
    wait_until(9, "calm", function() return bot.alertness == "calm" end)
    wait_until(12, "the return", function() return vector.magnitude(bot.position) < 1.5 end)
end)
