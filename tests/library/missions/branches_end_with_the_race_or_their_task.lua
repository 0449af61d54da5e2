local check = require("@check")
local sequences = require("@std/sequences")

local function after(seconds, word)
    return function()
        task.wait(seconds)
        check.note(word)
        return word
    end
end

check.play(function()
    check.same({ sequences.race(after(0.3, "slow"), after(0.1, "quick")) }, { 2, "quick" })
    sequences.all(after(0.4, "b"), after(0.1, "a"))
    check.noted("quick, a, b")

    local parent = task.spawn(sequences.all, after(0.3, "orphan"))
    task.wait(0.1)
    parent:cancel()
    check.fails("broken", function()
        sequences.all(after(0.1, "sibling"), function() error("broken") end)
    end)
    task.wait(0.4)
    check.noted("")

    timer.after(0.1, function()
        events.emit("rang", 1)
        events.emit("rang", 2)
    end)
    check.same(sequences.wait_for("rang", function(count) return count == 2 end, 1), 2)
    check.same(sequences.wait_for("rang", print, 0.1), nil)
end)
