local check = require("@check")
require("@std/character")
require("@std/inventory")
require("@std/life")

local v = vector.create

world.class("floor", { body = { size = v(400, 1, 400) } })
world.class("bot", { components = { "character", "life", "armed", "inventory" } })

local function bot(x, z, fields)
    fields.position = v(x, 1.41, z)
    return world.spawn("bot", fields)
end

local players = require("@std/players")

check.play(function()
    world.spawn("floor")
    check.ticks(1)
    local player, enemy = game.players()[1], bot(0, -60, { team = "red" })
    bot(30, -60, { team = "red" })
    local items = { "std_rifle", "std_sword", "std_pistol", "std_bullets 40", "std_binoculars" }
    local e = players.spawn(player, "bot", { position = v(0, 1.41, 0), fields = { items = items, team = "blue" } })
    check.ticks(14)
    check.same(player.shared.kit.weapon, "std_sword")
    local list = player.shared.kit.list
    check.ticks(3)
    check.same({ #list, list == player.shared.kit.list }, { 3, true })
    check.ticks(72)
    local kit = player.shared.kit
    check.same({ kit.title, kit.loaded, kit.reserve, kit.status }, { "Pistol", 11, 40, "ready" })
    check.ticks(30)
    check.same({ player.shared.marked, kit.scope, e.zoom, kit.loaded }, { { enemy }, true, 5, 11 })
end)
