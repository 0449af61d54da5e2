local notes = require("@notes")
local players = require("@std/players")

local v = vector.create
world.class("block", { body = {} })

---@param position vector
---@param size vector
local function block(position, size) return world.spawn("block", { position = position, body = { size = size } }) end

world.class("bell", { use_label = "Ring", on_use = notes.adding("rung") })

---What the player does meanwhile.
local function use_keys()
    test.ticks(4)
    test.hold("look", 0.15708, 0.01)
    test.ticks(10)
    test.release("look")
    test.hold("move", 0, 1)
    test.hold("sprint")
    test.ticks(5)
    test.hold("fire")
    test.hold("view")
    test.ticks(2)
    test.release("view")
    test.ticks(43)
    test.release("move")
    test.hold("use")
    test.ticks(3)
    test.release("use")
    test.ticks(17)
    test.hold("use")
end

test("actions steer the character until it is locked", function()
    task.spawn(use_keys)
    block(v(0, -0.5, 0), v(80, 1, 80))
    test.ticks(1)
    local player = game.players()[1]
    local hero = players.spawn(player)
    test.ticks(39)
    test.near(hero.aim, v(0.1, -math.pi / 2, 0), 0.001)
    test.near(hero.velocity, v(7, 0, 0), 0.01)
    test.equal({ hero.intent.fire, player.shared.view.mode }, { true, "shoulder" })

    players.lock(player, "menu", true)
    players.lock(player, "scene", true)
    players.lock(player, "menu", false)
    test.ticks(20)
    test.equal({ hero.intent.fire, hero.velocity }, { false, vector.zero })
    world.spawn("bell", { position = hero.position + v(2, 0.5, 0) })
    test.ticks(10)
    players.lock(player, "scene", false)
    test.ticks(10)
    test.equal(player.shared.prompt.label, "Ring")
    test.ticks(10)
    notes.expect("rung")
end)
