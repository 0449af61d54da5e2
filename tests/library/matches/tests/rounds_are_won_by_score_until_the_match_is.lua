local arena = require("./_arena")
local notes = require("@notes")
local match = require("@std/match")

test("rounds are won by score until the match is", function()
    for _, name in ipairs({ "round_started", "round_ended", "match_ended" }) do
        events.on(name, function(first) notes.add(name, first) end)
    end
    local rules = { class = "pawn", teams = { "red", "blue" }, size = 4, score_limit = 2, wins = 2 }
    rules.warm_up, rules.pause = 0.5, 1
    match.start(rules)
    local red, blue = match.members("red"), match.members("blue")
    assert(match.phase() == "warm_up" and red[1].entity.locked)
    test.equal(red[1].entity:send("damage", { amount = 10 }), 0)

    for _ = 1, 2 do
        task.wait_for("round_started")
        assert(not red[1].entity.locked and match.team("red").score == 0)
        arena.kill(blue[1], red[1])
        test.equal(match.phase(), "play")
        arena.kill(blue[2], red[2])
        test.equal(match.phase(), "over")
        match.score("blue", 5)
        test.equal(match.team("blue").score, 0)
    end
    test.equal({ red[1].kills, blue[1].deaths, match.team("red").wins }, { 2, 2, 2 })
    task.wait(1.7)
    notes.expect("round_started 1, round_ended red, round_started 2, round_ended red, match_ended red, round_started 1")
    test.equal({ red[1].kills, match.team("red").wins, world.count("pawn") }, { 0, 0, 4 })
end)
