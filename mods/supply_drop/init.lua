-- Drops a medkit ahead of each player now and then: `tidelock outpost supply_drop`.
-- Press F5 during the countdown and F9 later: the loop goes on from that second, with no code for saving.

local outpost = require("@outpost")

---@param hero Entity
local function drop_near(hero)
    local spot = hero.position + hero.forward * 4
    world.spawn("outpost:medkit", { position = outpost.ground(spot.x, spot.z, 0.6) })
end

events.on("start", function()
    task.start("drops", function()
        while true do
            for seconds = mod.settings.interval, 1, -1 do
                mod.shared.seconds = seconds -- client.lua reads this
                task.wait(1)
            end
            for _, hero in ipairs(world.all("outpost:hero")) do
                drop_near(hero)
            end
        end
    end)
end)
