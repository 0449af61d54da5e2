local interaction = require("@std/interaction")
local players = require("@std/players")
require("@std/life/stations")

local v = vector.create
world.class("block", { body = {} })

---@param position vector
---@param size vector
local function block(position, size) return world.spawn("block", { position = position, body = { size = size } }) end

test("stations heal shelter and set the respawn place", function()
    block(v(0, -0.5, 0), v(80, 1, 80))
    local station = world.spawn("medic_station", { position = v(0, 0.5, -1.5), healing = 30, recharge = 0.3 })
    local house = world.spawn("safe_house", { position = v(20, 0.15, 0), save_slot = false })
    test.ticks(1)
    local player = game.players()[1]
    local hero = players.spawn(player, nil, { fields = { health = 10, max_health = 100 } })
    interaction.use(hero, station)
    interaction.use(hero, station)
    test.equal(hero.health, 40)
    task.wait(0.4)
    interaction.use(hero, station)
    test.equal(hero.health, 70)

    players.place(hero, v(21.5, 0, 0))
    task.wait(0.55)
    assert(hero.sheltered and hero.health > 70 and hero.health < 100)
    interaction.use(hero, house)
    test.equal(hero.health, 100)
    players.place(hero, vector.zero)
    task.wait(0.55)
    assert(not hero.sheltered)
    hero:kill()
    test.near(players.respawn(player).position, v(21.5, 0.92, 0), 0.05)
end)
