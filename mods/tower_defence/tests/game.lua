local board = require("board")
local towers = require("towers")

local rules, shared, v = board.rules, mod.shared, vector.create

test("keys build, upgrade and sell a tower", function()
    test.press("td_move", -1, 0)
    test.press("td_build")
    test.press("td_build")
    local tower = world.all("tower")[1]
    test.equal({ tower.position, tower.level, shared.money }, { v(7, 0, 5), 2, 30 })
    test.press("td_sell")
    test.equal({ tower.alive, shared.money }, { false, 93 })
end)

test("a refusal costs nothing", function()
    test.equal(towers.build(v(5, 0, 4), "td_gun"), "Not on the road")
    towers.build(v(1, 0, 1), "td_mortar")
    test.equal(towers.build(v(1, 0, 1), "td_mortar"), "That costs 110")
    test.equal({ world.count("tower"), shared.money }, { 1, 40 })
end)

test("frost slows a creep", function()
    towers.build(v(1, 0, 1), "td_frost")
    local creep = world.spawn("td_grunt", { position = board.corner(1) })
    task.wait(2)
    test.near(creep.walked, 1.4, 0.1)
end)

test("with no towers the game is lost, and can be played again", function()
    test.press("td_next")
    test.equal(test.wait_until(function() return shared.outcome end, 120), "lost")
    test.press("td_next")
    test.equal({ shared.lives, shared.wave, world.count("creep") }, { rules.lives, 0, 0 })
end)

test("bounties that are spent on towers win the game, across a save", { limit = 400 }, function()
    test.press("td_next")
    while not shared.outcome do
        for _, square in ipairs({ v(7, 0, 6), v(7, 0, 7), v(11, 0, 5), v(11, 0, 4) }) do
            towers.build(square, square.z == 7 and "td_mortar" or "td_gun")
        end
        if shared.wave == 3 and shared.next_wave_at then test.save_and_load() end
        task.wait(4)
    end
    test.equal(shared.outcome, "won")
end)
