local notes = require("@notes")
local sequences = require("@std/sequences")

local function after(seconds, word)
    return function()
        task.wait(seconds)
        notes.add(word)
        return word
    end
end

test("branches end with the race or their task", function()
    test.equal({ sequences.race(after(0.3, "slow"), after(0.1, "quick")) }, { 2, "quick" })
    sequences.all(after(0.4, "b"), after(0.1, "a"))
    notes.expect("quick, a, b")

    local parent = task.spawn(sequences.all, after(0.3, "orphan"))
    task.wait(0.1)
    parent:cancel()
    test.errors(function()
        sequences.all(after(0.1, "sibling"), function() error("broken") end)
    end, "broken")
    task.wait(0.4)
    notes.expect("")

    timer.after(0.1, function()
        events.emit("rang", 1)
        events.emit("rang", 2)
    end)
    test.equal(sequences.wait_for("rang", function(count) return count == 2 end, 1), 2)
    test.equal(sequences.wait_for("rang", print, 0.1), nil)
end)
