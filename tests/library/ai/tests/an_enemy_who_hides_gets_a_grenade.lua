require("./_cast")
require("@std/inventory")

local v = vector.create

world.class("thrower", { extends = "bot", components = { "inventory" } })

data.add("brain_thrower", { base = "sentry", more = { "grenade" } })

local blast
events.on("exploded", function(center) blast = center end)

test("an enemy who hides gets a grenade", function()
    world.spawn("floor", { position = v(0, -0.5, 0) })
    world.spawn("wall", { position = v(6, 1.1, -16), body = { size = v(8, 2.2, 1) } })
    local bot = world.spawn("thrower", { position = v(0, 0.9, 0), brain = "thrower", items = { "std_grenade 1" } })
    local enemy = world.spawn("person", { position = v(0, 0.9, -18) })
    test.wait_until(function() return bot.alertness == "alert" end, 4)
    enemy:teleport(v(5, 0.9, -18))
    test.wait_until(function() return blast end, 8)
    test.near(blast, v(0, 0, -18), 7)
    test.equal(bot:count_of("std_grenade"), 0)
end)
