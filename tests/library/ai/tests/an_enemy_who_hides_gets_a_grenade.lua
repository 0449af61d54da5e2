require("@std/ai")
require("@std/inventory")
require("@std/life")
require("@std/weapons")

local v = vector.create

world.class("floor", { body = { size = v(120, 1, 120) } })
world.class("bot", {
    components = { "character", "life", "armed", "inventory", "ai" },
    properties = { team = "red", weapon = "std_rifle", remains = "keep" },
})
world.class("person", { components = { "character", "life" }, properties = { team = "blue", max_health = 1e5 } })
world.class("wall", { body = { size = v(8, 3, 1) } })

local function wait_until(seconds, what, condition)
    for _ = 1, seconds * 10 do
        if condition() then return end
        task.wait(0.1)
    end
    error(what .. " did not happen within " .. seconds .. " s", 2)
end

data.add("brain_thrower", { base = "sentry", more = { "grenade" } })

local blast
events.on("exploded", function(center) blast = center end)

test("an enemy who hides gets a grenade", function()
    world.spawn("floor", { position = v(0, -0.5, 0) })
    world.spawn("wall", { position = v(6, 1.1, -16), body = { size = v(8, 2.2, 1) } })
    local bot = world.spawn("bot", { position = v(0, 0.9, 0), brain = "thrower", items = { "std_grenade 1" } })
    local enemy = world.spawn("person", { position = v(0, 0.9, -18) })
    wait_until(4, "contact", function() return bot.alertness == "alert" end)
    enemy:teleport(v(5, 0.9, -18))
    wait_until(8, "the blast", function() return blast end)
    test.near(blast, v(0, 0, -18), 7)
    test.equal(bot:count_of("std_grenade"), 0)
end)
