-- Counts the primes below a limit, in jobs that all start in one tick.
local LIMIT, JOBS = 5000000, 64
local total, waiting = 0, JOBS

---@param part integer
local function count(part)
    local found = jobs.run("./count", { from = LIMIT / JOBS * (part - 1), below = LIMIT / JOBS * part })
    total, waiting = total + found, waiting - 1
    if waiting == 0 then
        print("mark end")
        print("primes", total)
        timer.after(0, game.quit)
    end
end

events.on("start", function()
    timer.after(0, function()
        print("mark begin")
        for part = 1, JOBS do
            task.spawn(count, part)
        end
    end)
end)
