local bench = require("@bench")
local prepare = require("./loops")

local work
local batches = 0

events.on("start", function() work = prepare(mod.settings.style, mod.settings.count, mod.settings.loops) end)

events.on("tick", function()
    work()
    batches = batches + 1
end)

bench.measure(function(ticks) assert(batches >= ticks, "some ticks ran no loops") end)
