local cutscenes = require("@std/cutscenes")
local objectives = require("@std/objectives")
local players = require("@std/players")

local v = vector.create
world.class("floor", { body = { size = v(60, 1, 60) } })
world.class("prop", {})

local function play(options)
    local player = game.players()[1]
    local hero, began, prop = player.entity, game.time, nil
    hero:teleport(v(0, 0.9, 0))
    local was_skipped = cutscenes.play(function(scene)
        test.equal({ player.shared.view.locked, hero.invulnerable }, { true, true })
        scene:shot({ position = v(0, 3, 8), target = hero, seconds = 0.2 })
        scene:move(hero, v(3, 0.9, 0), 1.5)
        prop = world.spawn("prop")
        scene:say("Ada", "Here.", { seconds = 0.4 })
        scene:move(prop, v(0, 9, 0), 0.4)
        scene:fade_out(0.5)
    end, options)
    test.near(hero.position, v(3, 0.9, 0), 0.1)
    test.near(assert(prop).position, v(0, 9, 0))
    test.equal({ player.shared.view.locked, hero.invulnerable, player.shared.view.shot }, { false, false })
    return was_skipped, game.time - began
end

---What the player does meanwhile.
local function use_keys()
    test.ticks(19)
    test.hold("skip")
    test.ticks(50)
    test.release("skip")
    test.ticks(30)
    test.hold("skip")
    test.ticks(60)
    test.release("skip")
end

test("a skipped cutscene leaves the same world", function()
    task.spawn(use_keys)
    world.spawn("floor", { position = v(0, -0.5, 0) })
    task.wait()
    players.spawn(game.players()[1], nil, { position = v(0, 1, 0) })
    task.wait(0.2)
    local timed = objectives.add("timed", { seconds = 2 })
    local was_skipped, seconds = play()
    assert(was_skipped and seconds < 1.2)
    was_skipped, seconds = play({ skippable = false })
    assert(not was_skipped and seconds >= 3)
    test.near(timed.seconds, 2, 0.21)

    test.errors(function()
        cutscenes.play(function(scene) scene:shot({}) end)
    end, "needs a `position`")
    test.errors(function()
        cutscenes.play(function() cutscenes.play(print) end)
    end, "cannot play another")
    test.equal(game.players()[1].shared.view.locked, false)
end)
