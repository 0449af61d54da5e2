local check = require("@check")
local players = require("@std/players")

local v = vector.create
world.class("block", { body = {} })

---@param position vector
---@param size vector
local function block(position, size) return world.spawn("block", { position = position, body = { size = size } }) end

world.class("bell", { use_label = "Ring", on_use = check.noting("rung") })

check.play(function()
    block(v(0, -0.5, 0), v(80, 1, 80))
    check.ticks(1)
    local player = game.players()[1]
    local hero = players.spawn(player)
    check.ticks(39)
    check.near(hero.aim, v(0.1, -math.pi / 2, 0), 0.001)
    check.near(hero.velocity, v(7, 0, 0), 0.01)
    check.same({ hero.intent.fire, player.shared.view.mode }, { true, "shoulder" })

    players.lock(player, "menu", true)
    players.lock(player, "scene", true)
    players.lock(player, "menu", false)
    check.ticks(20)
    check.same({ hero.intent.fire, hero.velocity }, { false, vector.zero })
    world.spawn("bell", { position = hero.position + v(2, 0.5, 0) })
    check.ticks(10)
    players.lock(player, "scene", false)
    check.ticks(10)
    check.same(player.shared.prompt.label, "Ring")
    check.ticks(10)
    check.noted("rung")
end)
