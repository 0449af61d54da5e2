local cutscenes = require("@std/cutscenes")
local objectives = require("@std/objectives")
local players = require("@std/players")
require("@std/hud")

local v = vector.create
world.class("floor", { body = { size = v(20, 1, 20) } })
world.class("target", { components = { "life" } })

local drawn = {}
net.on("drawn", function(_, what) drawn[what] = true end)

---What the player does meanwhile.
local function use_keys()
    test.ticks(39)
    test.hold("map")
    test.ticks(1)
    test.release("map")
end

-- Most assertions are in the client. Any widget that fails on the way fails the test too.
test("widgets draw in their states and take changes", function()
    task.spawn(use_keys)
    world.spawn("floor", { position = v(0, -0.5, 0) })
    task.wait()
    local player = game.players()[1]
    local hero, target = players.spawn(player, nil, { position = v(0, 1, 0) }), world.spawn("target")
    player.shared.kit =
        { weapon = "gun", loaded = 0, magazine = 6, status = "empty", spread = 0.02, wear = 0.5, money = 3 }
    objectives.add("far", { at = v(0, 0, 900), count = 3, seconds = 90 })
    task.wait(0.5)
    hero:send("damage", { amount = 80, attacker = target })
    target:send("damage", { amount = 5, attacker = hero })
    player:send("std:notice", "100% { $odd }", { other = 1 })
    task.wait(0.5)
    cutscenes.play(function(scene) scene:say("Ada", "Hello.", { seconds = 0.5 }) end)
    task.wait(0.1)
    test.equal(drawn, { late = true, play = true, map = true, cutscene = true })
end)
