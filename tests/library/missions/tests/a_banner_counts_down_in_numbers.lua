local sequences = require("@std/sequences")

test("a banner counts down in numbers", function()
    test.ticks(1)
    sequences.banner(3, { subtitle = 0.5 })
    local banner = game.players()[1].shared.banner
    test.equal({ banner.title, banner.subtitle }, { "3", "0.5" })
    test.errors(function() sequences.banner(nil) end, "needs a title")
    test.errors(function() sequences.banner("Won", "at last") end, "needs a table of options")
    test.errors(function() sequences.notice("Won", { count = 1 }) end, "no option `count`")
    test.errors(function() sequences.wait_for("won", 5) end, "needs a function")
    test.errors(function() sequences.wait_until(false) end, "needs a function")
end)
