local players = require("@std/players")
local props = require("@props")

local v = vector.create

world.class("camp", { tags = { "camp" } })

test("are placed in areas and switch between characters", function()
    props.block(v(0, 4.5, 0), v(200, 1, 200))
    props.block(v(50, 9, 0), v(20, 1, 20))
    world.spawn("camp", { position = v(50, 5, 0), rotation = v(0, 1, 0), radius = 3 })
    world.spawn("player_start", { position = v(-20, 0, 0) })
    test.ticks(1)
    local player = game.players()[1]
    local first, second = players.spawn(player), players.spawn(player, nil, { area = "camp" })
    test.near(first.position, v(-20, 5.92, 0)) -- up out of the ground
    test.near(second.position, v(50, 5.92, 0), 3)
    test.near(second.position.y, 5.92) -- under the roof
    test.near(second.aim.y, 1)
    local third = players.spawn(player)
    assert(vector.magnitude(third.position - first.position) > 0.69, "two stand in one place")
    test.errors(function() players.spawn(player, nil, { area = "fort" }) end, "no entity has the tag `fort`")

    second:kill()
    assert(players.switch(player) == first and first.player == player and not third.player)
    assert(players.switch(player, 2) == third and player.shared.view.blend == 2)
    third:kill({ amount = 1, attacker = first })
    test.ticks(2)
    test.equal({ player.shared.view.mode, player.shared.view.killer }, { "death", first })
    players.possess(player, nil)
    test.ticks(2)
    test.equal(player.shared.view.mode, "spectator")
end)
