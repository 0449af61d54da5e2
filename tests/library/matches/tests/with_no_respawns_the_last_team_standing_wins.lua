local arena = require("./_arena")
local match = require("@std/match")

test("with no respawns the last team standing wins", function()
    match.start({
        class = "pawn",
        teams = { "red", "blue" },
        size = 4,
        warm_up = 0,
        respawns = false,
        respawn_delay = 0,
    })
    local red, blue = match.members("red"), match.members("blue")
    task.wait_for("round_started")
    test.equal(red[1].entity:send("damage", { amount = 10, attacker = red[2].entity }), 0)
    arena.kill(red[1], blue[1])
    task.wait(0.5)
    assert(match.phase() == "play" and not match.living_entity(red[1]))
    arena.kill(red[2])
    test.equal({ task.wait_for("round_ended", 1) }, { "blue", "std-match-by-survival" })
end)
