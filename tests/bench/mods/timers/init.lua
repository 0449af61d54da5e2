-- Timers that fall due evenly over ten minutes.
local bench = require("@bench")

local fired = 0

local function ring() fired = fired + 1 end

events.on("start", function()
    for _ = 1, mod.settings.count do
        timer.after(1 + math.random() * 599, ring)
    end
    collectgarbage()
end)

bench.measure(function() assert(fired == mod.settings.count, "some timers never fired") end)
