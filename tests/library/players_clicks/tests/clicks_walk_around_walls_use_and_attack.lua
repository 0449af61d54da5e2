local notes = require("@notes")
local players = require("@std/players")

local v = vector.create
players.set_views({ "top" })
world.class("block", { body = {} })
world.class("bell", { use_label = "Ring", on_use = notes.adding("rung") })

test("clicks walk around walls use and attack", function()
    world.spawn("block", { position = v(0, -0.5, 0), body = { size = v(30, 1, 30) } })
    world.spawn("block", { position = v(2, 1, 0), body = { size = v(0.5, 2, 3) } })
    local bell = world.spawn("bell", { position = v(4, 1, 5) })
    test.ticks(1)
    local player = game.players()[1]
    local hero = players.spawn(player)
    player:send("click", "nowhere", {})
    player:send("click", v(1e6, 0, 0), -1.5)
    player:send("click", v(4, 0, 0))
    task.wait(2)
    test.near(hero.position, v(4, 0.91, 0), 0.35)

    player:send("click", bell.position, bell.id)
    task.wait(1.2)
    notes.expect("rung")

    local foe = world.spawn("default_player", { position = hero.position + v(4, 0, 0) })
    player:send("click", foe.position, foe.id)
    while not hero.intent.fire do
        task.wait()
    end
    test.near(vector.magnitude(foe.position - hero.position), 2, 0.4)
    task.wait(0.4)
    assert(not hero.intent.fire)
end)
