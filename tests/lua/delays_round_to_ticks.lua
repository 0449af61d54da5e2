local check = require("@check")

check.play(function()
    for _, ticks in ipairs({ math.huge, 1e300, 3, 2.6, 2.4, 1.4, 0.1, 0, -5 }) do
        timer.after(ticks / 60, function() check.note(game.tick, ticks) end)
    end
    task.spawn(function()
        task.wait(math.huge)
        check.note("for ever is over")
    end)
    check.ticks(4)
    check.noted("1 1.4, 1 0.1, 1 0, 1 -5, 2 2.4, 3 3, 3 2.6")
    check.fails("number of seconds", function() timer.after(0 / 0, print) end)
    check.fails("expected a function", function() timer.after(1) end)
end)
