local notes = require("@notes")
local ai = require("@std/ai")
require("./_cast")

local v = vector.create

world.class("watcher", {})

events.on("squad_arrived", function(_, place) notes.add(place.name) end)

test("offline squads travel fight and land on the ground", function()
    local observer = world.spawn("watcher")
    world.add_observer(observer)
    world.spawn("floor", { position = v(3000, 19.5, 0) })
    world.spawn("floor", { position = v(3014, 26, 14), body = { size = v(12, 1, 12) } }) -- a roof
    world.spawn("place", { name = "farm", position = v(3000, 0, 0), radius = 2, roads = "ford" })
    world.spawn("place", { name = "ford", position = v(3000, 0, 14), radius = 2 })
    world.spawn("place", { name = "mill", position = v(3014, 0, 14), radius = 2, roads = { "ford" } })
    local walkers = world.spawn(
        "squad",
        { position = v(3000, 1, 0), team = "red", spawns = { "bot", "bot" }, destination = "mill" }
    )
    local strong = world.spawn(
        "squad",
        { name = "strong", position = v(0, 1, 3000), team = "red", spawns = { "bot", "bot", "bot" } }
    )
    world.spawn("squad", { name = "weak", position = v(20, 1, 3000), team = "blue", spawns = "bot" })
    test.wait_until(function() return walkers.destination == nil end, 25)
    notes.expect("farm, ford, mill")
    assert(#ai.squad("weak"):members() == 0 and #strong:members() == 3)
    assert(strong:members()[1].health < 100)

    observer:teleport(v(3000, -200, 0))
    task.wait(0.5)
    for _, bot in ipairs(walkers:members()) do
        assert(bot.online and bot.grounded)
        test.near(bot.position, v(3014, 20.9, 14), 5)
    end
end)
