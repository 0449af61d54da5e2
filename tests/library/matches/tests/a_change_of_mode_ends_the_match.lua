local match = require("@std/match")
local teams = require("@std/teams")

world.class("pawn", { components = { "character", "life" } })
game.mode("duel", {
    on_start = function() match.start({ class = "pawn", size = 2, goal = "Win" }) end,
    on_player_joined = match.join,
})
game.mode("peace", {})

test("a change of mode ends the match", { mode = "peace" }, function()
    game.set_mode("duel")
    task.wait(0.3)
    local player = game.players()[1]
    local seen = player.shared.match
    test.equal({ seen.phase, seen.goal, #seen.board, teams.friendly_fire() }, { "warm_up", "Win", 2, 0 })
    game.set_mode("peace")
    task.wait(0.3)
    assert(not match.phase() and not player.shared.match and teams.friendly_fire() == 1)
end)
