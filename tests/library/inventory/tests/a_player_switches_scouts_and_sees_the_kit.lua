local bot = require("./_bot")
local players = require("@std/players")

local v = vector.create

---What the player does meanwhile.
local function use_keys()
    test.ticks(9)
    test.hold("weapon_1")
    test.ticks(10)
    test.hold("next_weapon")
    test.ticks(25)
    test.hold("fire")
    test.ticks(50)
    test.hold("gadget")
end

test("a player switches scouts and sees the kit", function()
    task.spawn(use_keys)
    world.spawn("floor")
    test.ticks(1)
    local player, enemy = game.players()[1], bot(0, -60, { team = "red" })
    bot(30, -60, { team = "red" })
    local items = { "std_rifle", "std_sword", "std_pistol", "std_bullets 40", "std_binoculars" }
    local e = players.spawn(player, "bot", { position = v(0, 1.41, 0), fields = { items = items, team = "blue" } })
    test.ticks(14)
    test.equal(player.shared.kit.weapon, "std_sword")
    local list = player.shared.kit.list
    test.ticks(3)
    test.equal({ #list, list == player.shared.kit.list }, { 3, true })
    test.ticks(72)
    local kit = player.shared.kit
    test.equal({ kit.title, kit.loaded, kit.reserve, kit.status }, { "Pistol", 11, 40, "ready" })
    test.ticks(30)
    test.equal({ player.shared.marked, kit.scope, e.zoom, kit.loaded }, { { enemy }, true, 5, 11 })
end)
