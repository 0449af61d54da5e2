local match = require("@std/match")
require("./_arena")

test("mistakes in the rules are named", function()
    test.errors(function() match.score("red", 1) end, "no match is on")
    for text, rules in pairs({
        ["no rule `score_limt`"] = { class = "pawn", score_limt = 3 },
        ["`class` of a match"] = {},
        ["`size` of a match must be at most 64"] = { class = "pawn", size = 1e6 },
        ["`pause` of a match must be a number, 0 or more"] = { class = "pawn", pause = -1 },
        ["`on_kill` of a match must be a function"] = { class = "pawn", on_kill = 3 },
        ["`teams` of a match"] = { class = "pawn", teams = { "red", "red" } },
        ["no section `nowhere`"] = { section = "nowhere" },
    }) do
        test.errors(function() match.start(rules) end, text)
    end
    match.start({ class = "pawn" })
    test.errors(function() match.start({ class = "pawn" }) end, "a match is on already")
    test.errors(function() match.end_round("green") end, "no team `green`")
end)
