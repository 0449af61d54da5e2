local players = require("@std/players")

test("mistakes in arguments are named", function()
    test.ticks(1)
    local player = game.players()[1]
    local hero = players.spawn(player)
    test.errors(function() players.lock(hero, "grid", true) end, "needs a player")
    test.errors(function() players.spawn(game.players()[2]) end, "needs a player")
    test.errors(function() players.lock(player, true) end, "needs a reason")
    test.errors(function() players.spawn(player, nil, vector.one) end, "must be a table")
    test.errors(function() players.spawn(player, nil, { money = 5 }) end, "no option `money`")
    test.errors(function() players.respawn(player, { postion = vector.one }) end, "no option `postion`")
    assert(hero.alive and player.entity == hero and not player.shared.view.locked)
end)
