local players = require("@std/players")
local turns = require("@std/turns")
local props = require("@props")

local v = vector.create

turns.set_automatic(true)

---What the player does meanwhile.
local function use_keys()
    test.ticks(44)
    test.hold("end_turn")
    test.ticks(2)
    test.release("end_turn")
end

test("begin when an enemy near a player enters fight mode", function()
    task.spawn(use_keys)
    props.block(v(0, -0.5, 0), v(400, 1, 400))
    test.ticks(1)
    local player = game.players()[1]
    local hero = players.spawn(player, nil, { fields = { team = "blue", initiative = 99 } })
    local function bandit(x) return world.spawn("default_player", { position = v(x, 0.91, 0), team = "red" }) end
    local near, late, far = bandit(10), bandit(-10), bandit(100)
    far:set_fight_reason("alarm", true)
    test.ticks(10)
    assert(not hero.fight)
    near:set_fight_reason("alarm", true, 0.5)
    test.ticks(20)
    test.equal({ player.shared.turns.current, player.shared.turns.points }, { hero, 6 })
    late:send("damage", { amount = 1, attacker = hero })
    test.ticks(20) -- the player ends the turn
    assert(late.fight == hero.fight and hero.locked and not far.fight)
    hero:teleport(v(0, 0.91, 150))
    test.ticks(10)
    assert(not (hero.fight or hero.locked or near.fighting or player.shared.turns))
end)
