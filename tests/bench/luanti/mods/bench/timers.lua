-- N timers that fall due over ten minutes. The server cannot run faster than real time, so this times a few steps in
-- the middle of each minute, and skips the time between by handing it to the step handlers at once.
local bench = ...
local MINUTES = 10
local fired, now, total = 0, 0, 0

local function ring() fired = fired + 1 end

minetest.register_globalstep(function(dtime) now = now + dtime end)

local function skip_to(time)
    local gap = time - now
    for _, handler in ipairs(minetest.registered_globalsteps) do
        handler(gap)
    end
end

local function sample(minute)
    if minute > MINUTES then
        skip_to(MINUTES * 60 + 1)
        assert(fired == bench.n, "some timers never fired")
        return bench.finish({ step_us = total * 1e6 / MINUTES })
    end
    skip_to(minute * 60 - 30)
    local before = fired
    bench.measure_steps(3, 10, function(seconds)
        assert(fired > before, "no timer fired in the timed steps")
        total = total + seconds
        sample(minute + 1)
    end)
end

bench.measure_steps(1, 1, function()
    now = 0
    for _ = 1, bench.n do
        minetest.after(1 + math.random() * (MINUTES * 60 - 1), ring)
    end
    collectgarbage()
    sample(1)
end)
