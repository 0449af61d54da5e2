local check = require("@check")
local sequences = require("@std/sequences")

check.play(function()
    check.ticks(1)
    sequences.banner(3, 0.5)
    local banner = game.players()[1].shared.banner
    check.same({ banner.title, banner.subtitle }, { "3", "0.5" })
    check.fails("needs a title", function() sequences.banner(nil) end)
    check.fails("needs a function", function() sequences.wait_until(false) end)
end)
