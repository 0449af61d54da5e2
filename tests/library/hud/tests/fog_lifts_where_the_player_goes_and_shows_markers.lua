local display = require("@std/hud")

local v = vector.create
world.class("thing", {})

test("fog lifts where the player goes and shows markers", function()
    local shop = world.spawn("thing", { position = v(-1000, 0, 0), marker = "shop" })
    world.spawn("thing", { position = v(0, 0, 3000), marker = "camp", marker_known = true })
    task.wait()
    local player, hero = game.players()[1], world.spawn("thing")
    player:possess(hero)
    task.wait(0.3)
    test.equal(
        { display.is_explored(player, v(-150, 0, 0)), display.is_explored(player, v(-180, 0, 180)) },
        { true, false }
    )
    test.equal({ #player.shared.hud.markers, player.shared.hud.markers[1].kind }, { 1, "camp" })

    local bytes = #player.shared.hud.explored
    hero.position = v(-900, 0, 0)
    task.wait(0.3)
    test.equal({ #player.shared.hud.explored, player.shared.hud.markers[1].entity }, { bytes * 2, shop })
    test.equal({ display.is_explored(player, v(-450, 0, 0)), display.is_explored(player, v(0, 0, 0)) }, { false, true })

    display.reveal(player, v(-450, 0, 0), 700)
    test.equal(#player.shared.hud.explored, 56 * 6) -- the runs have merged, into one for each row
    display.set_marker(shop, nil)
    task.wait(0.3)
    test.equal(#player.shared.hud.markers, 1)
end)
