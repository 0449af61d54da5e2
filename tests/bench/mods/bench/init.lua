-- Scripts have no real clock, so they print marks, at which the benchmark reads the process's.
local bench = { first_tick = mod.settings.warm_up + 1, ticks = mod.settings.ticks }

---Marks the timed ticks, and then calls `check`, which raises an error unless the work was done.
---@param check fun(ticks: integer) Is told how many whole ticks have been played.
function bench.measure(check)
    events.on("tick", function()
        local played = game.tick - bench.first_tick
        if played == 0 then
            print("mark begin")
        elseif played == bench.ticks then
            print("mark end")
        elseif played == bench.ticks + 1 then
            check(game.tick - 1)
            print("mark checked")
        end
    end)
end

return bench
