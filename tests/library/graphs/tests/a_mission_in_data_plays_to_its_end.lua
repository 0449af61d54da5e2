local notes = require("@notes")
local graphs = require("@std/graphs")
local humanoid = require("@std/humanoid")
require("@std/ai")

local v = vector.create
world.class("floor", { body = { size = v(50, 1, 50) } })
world.class("hero", {})
world.class(
    "bot",
    { components = { "character", "life", "ai" }, model = humanoid.model(), properties = { remains = "keep" } }
)
events.on("killed", function(bot) notes.add(bot.position.z < -13) end)

test("a mission in data plays to its end", function()
    world.spawn("floor", { position = v(0, -0.5, 0) })
    local graph, hero = graphs.start("raid"), world.spawn("hero", { name = "hero" })
    task.wait(0.1)
    local player = game.players()[1]
    test.equal(player.shared.view.shot.target, hero)
    player:possess(hero)
    task.wait(0.5)
    test.equal(world.count("bot"), 0)
    hero.position = v(10, 1, 0)
    task.wait(0.3)
    test.equal({ world.count("bot"), player.shared.objectives[1].text }, { 2, "Defeat the guards" })
    test.equal(graph:wait(), "won")
    notes.expect("true, true")
end)
