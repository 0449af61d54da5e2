-- Missing when the sample is saved, so all of this lies dormant in it.

local sample = require("@sample")
local visits = 0

world.class("guest", {})

events.on("start", function()
    visits = visits + 1
    sample.guests.greet = function() return "visit " .. visits end
    world.spawn("guest"):spawn_task(function()
        task.wait(6 / 60)
        print("visitor", visits)
    end)
end)
