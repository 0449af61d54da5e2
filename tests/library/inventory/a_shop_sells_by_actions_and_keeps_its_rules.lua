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
local shop = require("@std/shop")

data.add("secret", { like = "std_sniper", price = 10, requires = "radio" })

check.play(function()
    world.spawn("floor")
    local stall = world.spawn("shop", { position = v(0, 1, -1.5), stock = { "secret", "std_rifle", "std_medkit 1" } })
    check.ticks(1)
    local player = game.players()[1]
    local e = players.spawn(player, "bot", { position = v(0, 1.41, 0), fields = { money = 320 } })
    e:aim_at(stall.position)
    check.ticks(34)
    check.same({ player.shared.shop.note, e.money }, { "Locked", 320 })
    check.ticks(40)
    check.same({ e.weapon.name, e.money, player.shared.shop }, { "std_rifle", 70 })
    check.same({ stall:buy(e, "std_rifle") }, { false, "Owned" })
    check.same({ stall:buy(e, "std_bow") }, { false, "Not sold here" })
    check.same({ stall:buy(e, "std_medkit"), stall:buy(e, "std_medkit") }, { true, false, "Sold out" })
    shop.unlock("radio", e)
    check.same({ stall:buy(e, "secret"), stall:sell(e, "std_rifle"), e.money }, { true, true, 145 })
    check.same({ stall:buy(e, "std_rifle") }, { false, "Not enough money" })
    e:teleport(v(50, 1.41, 0))
    check.same({ stall:sell(e, "secret") }, { false, "Too far away" })
end)
