local check = require("@check")

local declared = timer.every(2 / 60, check.note, "declared")

check.play(function()
    local count, repeating = 0, nil
    repeating = timer.every(0, function(...)
        count = count + 1
        check.note("every", select("#", ...), ...)
        if count == 2 then repeating:cancel() end
    end, nil, "b", nil)
    local victim
    local once = timer.after(3 / 60, function() victim:cancel() end)
    victim = timer.after(3 / 60, check.noting("cancelled in its own tick"))
    check.ticks(5)
    check.noted("every 3 nil b nil, declared, every 3 nil b nil, declared")
    check.same({ once:is_active(), repeating:is_active(), declared:is_active() }, { false, false, true })
    once:cancel()
    declared:cancel()
    check.ticks(4)
    check.noted("")
    check.fails("colon", function() once.cancel() end)
end)
