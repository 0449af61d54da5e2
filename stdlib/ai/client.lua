-- Draws what the console variable `ai_debug` sends: `require("@std/ai/client")` in client.lua.

local COLORS = { calm = "#60e070", suspicious = "#ffd040", alert = "#ff5040" }
local PATH_COLOR, COVER_COLOR = "#50c8ff", "#d080ff"
local UP = vector.create(0, 1, 0)
local ARC_PIECES = 12
-- A fighting bot's cone is drawn short, or a battle would be all lines.
local ALERT_CONE = 3

local report, received_at = {}, 0

net.on("std:ai_debug", function(news)
    report, received_at = news, game.time
end)

---@param origin vector
---@param yaw number
---@param fov number
---@param range number
---@param color string
local function draw_cone(origin, yaw, fov, range, color)
    local last = origin
    for piece = 0, ARC_PIECES do
        local angle = yaw + math.min(fov, 2 * math.pi) * (piece / ARC_PIECES - 0.5)
        local point = origin + vector.create(-math.sin(angle), 0, -math.cos(angle)) * range
        draw.line(last, point, color, 0.05)
        last = point
    end
    draw.line(last, origin, color, 0.05)
end

---@param entry table
local function draw_bot(entry)
    local bot = entry.bot
    local position, color = bot.position, COLORS[bot.alertness]
    draw_cone(position, bot.aim.y, entry.fov, bot.alertness == "alert" and ALERT_CONE or entry.range, color)
    local last = position - UP * 0.7
    for _, point in ipairs(entry.path) do
        draw.line(last, point + UP * 0.2, PATH_COLOR, 0.08)
        last = point + UP * 0.2
    end
    if entry.known then
        draw.line(position + UP * 0.6, entry.known, entry.is_visible and COLORS.alert or COLORS.suspicious, 0.04)
        draw.model({ shape = "sphere", radius = 0.2, color = color, glow = true }, entry.known)
    end
    if entry.cover then
        draw.model({ shape = "cylinder", radius = 0.5, height = 0.1, color = COVER_COLOR, glow = true }, entry.cover)
    end
    local head = position + UP * 1.2
    local title = bot.activity
        .. (entry.role and ", " .. entry.role or "")
        .. (entry.order and " (" .. entry.order .. ")" or "")
    hud.bar(bot.awareness, { at = head, width = 48, height = 5, color = color })
    hud.text(entry.plan, { at = head, y = -13, size = 13 })
    hud.text(title, { at = head, y = -29, size = 16, color = color })
end

events.on("frame", function()
    if game.time - received_at > 0.5 then return end
    for _, entry in ipairs(report) do
        if entry.bot and entry.bot.alive then draw_bot(entry) end
    end
end)

return true
