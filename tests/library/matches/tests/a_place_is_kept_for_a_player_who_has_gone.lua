local match = require("@std/match")
require("./_arena")
require("@std/match/flags")

local v = vector.create

test("a place is kept for a player who has gone", function()
    local flag = world.spawn("team_flag", { team = "blue", position = v(50, 0, 0) })
    match.start({ class = "pawn", teams = { "red", "blue" }, warm_up = 0, rejoin_time = 2 })
    task.wait()
    local player = game.players()[1]
    local member, body = match.join(player), player.entity
    task.wait(0.3)
    match.score(member, 3)
    body:teleport(flag.position + v(0, 1, 0))
    task.wait(0.3)
    test.equal(flag.status, "carried")

    match.keep_place(player)
    task.wait(1.5)
    test.equal({ flag.status, player.shared.match.board[1].is_away }, { "dropped", true })
    assert(match.join(player) == member)
    task.wait(1)
    test.equal({ member.score, player.entity == body, flag.status }, { 3, true, "carried" })

    match.keep_place(player)
    task.wait(2.2)
    test.equal({ #match.members(), body.alive }, { 0, false })
end)
