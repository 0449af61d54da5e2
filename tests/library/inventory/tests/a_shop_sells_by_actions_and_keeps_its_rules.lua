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

---What the player does meanwhile.
local function use_keys()
    test.ticks(19)
    test.hold("use")
    test.ticks(2)
    test.release("use")
    test.ticks(8)
    test.hold("shop_buy")
    test.ticks(1)
    test.release("shop_buy")
    test.ticks(9)
    test.hold("shop_next")
    test.ticks(10)
    test.hold("shop_buy")
    test.ticks(10)
    test.hold("shop_close")
end

test("a shop sells by actions and keeps its rules", function()
    task.spawn(use_keys)
    world.spawn("floor")
    local stall = world.spawn("shop", { position = v(0, 1, -1.5), stock = { "secret", "std_rifle", "std_medkit 1" } })
    test.ticks(1)
    local player = game.players()[1]
    local e = players.spawn(player, "bot", { position = v(0, 1.41, 0), fields = { money = 320 } })
    e:aim_at(stall.position)
    test.ticks(34)
    test.equal({ player.shared.shop.note, e.money }, { "Locked", 320 })
    test.ticks(40)
    test.equal({ e.weapon.name, e.money, player.shared.shop }, { "std_rifle", 70 })
    test.equal({ stall:buy(e, "std_rifle") }, { false, "Owned" })
    test.equal({ stall:buy(e, "std_bow") }, { false, "Not sold here" })
    test.equal({ stall:buy(e, "std_medkit"), stall:buy(e, "std_medkit") }, { true, false, "Sold out" })
    shop.unlock("radio", e)
    test.equal({ stall:buy(e, "secret"), stall:sell(e, "std_rifle"), e.money }, { true, true, 145 })
    test.equal({ stall:buy(e, "std_rifle") }, { false, "Not enough money" })
    e:teleport(v(50, 1.41, 0))
    test.equal({ stall:sell(e, "secret") }, { false, "Too far away" })
end)
