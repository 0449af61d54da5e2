local players = require("@std/players")

world.class("ground", {})
game.mode("hike", { level = "plateau", on_player_joined = function(player) players.spawn(player) end })

test("waits for streamed ground and starts afresh with a mode", function()
    test.ticks(2)
    local player = game.players()[1]
    local hero = assert(player.entity)
    players.place(hero, vector.create(30, 0, 32))
    assert(hero.locked)
    test.ticks(2)
    assert(player.shared.view.is_waiting)
    while hero.locked do
        task.wait()
    end
    test.ticks(10)
    test.near(hero.position, vector.create(30, 30.91, 32), 0.05)
    test.equal({ hero.health, hero.stance, player.shared.view.is_waiting }, { 100, "stand" })

    players.lock(player, "outro", true)
    players.set_shot(player, { position = vector.zero, target = hero })
    players.set_view(player, "spectator")
    game.set_mode("hike")
    test.ticks(60)
    assert(not (player.shared.view.locked or player.shared.view.shot))
    test.equal(player.shared.view.mode, "first_person")
    test.near(assert(player.entity).position, vector.create(1000, 30.91, 32), 0.05)
end)
