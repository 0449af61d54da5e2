local check = require("@check")

events.on("tick", function(dt) check.note(game.tick, dt == 1 / 60) end)

check.play(function()
    check.same({ game.tick, game.time, os.clock(), os.time() }, { 0, 0, 0, 0 })
    check.ticks(3)
    check.noted("1 true, 2 true")
    check.same({ game.tick, game.time, os.clock() }, { 3, 3 / 60, 3 / 60 })
    check.same(os.date("%Y-%m-%d %H:%M"), "1970-01-01 00:00")
    check.same(os.time({ year = 1970, month = 1, day = 2, hour = 0 }), 86400)
    check.fails("cannot be changed", function() game.tick = 0 end)
end)
