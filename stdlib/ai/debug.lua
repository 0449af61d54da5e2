-- What `ai_debug` shows: sends each player a description of the bots nearest to them.
local scanners = require("./scanners")
local traits = require("./traits")

local MOST_BOTS = 24

---@param bot Bot
---@return table
local function describe(bot)
    local mind, personality = bot.mind, traits.of(bot)
    local steps, path, trip, known = {}, {}, mind.trip, mind.contact or mind.clue
    for index, step in ipairs(mind.plan or {}) do
        steps[index] = index == mind.step_index and "[" .. step.action .. "]" or step.action
    end
    if trip then
        local points = trip.points or {}
        table.move(points, trip.index, #points, 1, path)
        if #path == 0 then path[1] = trip.goal end
    end
    return {
        bot = bot,
        fov = mind.contact and personality.alert_fov or personality.fov,
        range = scanners.range(personality),
        plan = table.concat(steps, " "),
        order = mind.order and mind.order.goal,
        role = mind.contact and mind.role,
        path = path,
        known = known and known.position,
        is_visible = mind.contact ~= nil and mind.contact.is_visible,
        cover = mind.cover and mind.cover.hide,
    }
end

return function()
    for _, player in ipairs(game.players()) do
        local center, near = player.entity and player.entity.position or vector.zero, {}
        for _, bot in ipairs(scanners.bots()) do
            if bot.online and not bot.dead then near[#near + 1] = bot end
        end
        table.sort(
            near,
            function(a, b) return vector.magnitude(a.position - center) < vector.magnitude(b.position - center) end
        )
        local report = {}
        for index = 1, math.min(#near, MOST_BOTS) do
            report[index] = describe(near[index])
        end
        player:send("std:ai_debug", report)
    end
end
