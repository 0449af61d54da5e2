-- The widgets `objectives`, `objective_news` and `world_markers`.
local icons = require("@std/hud/client/icons")
local measures = require("@std/hud/client/measures")
local style = require("@std/hud/client/style")

local colors = style.colors
local EMPTY = table.freeze({})
local BULLET, TICK = { 0, -5, 5, 0, 0, 5, -5, 0 }, { -5, 0, -1, 4, 6, -5 }
local SLASH, ARROW = { -6, 0, 6, 0 }, { -6, -13, 0, -21, 6, -13 }
local STATUS_COLORS = { active = "accent", done = "good", failed = "danger" }
local SIZE, LINE, MOST_LISTED, NEWS_SECONDS, MOST_NEWS, HURRY = 17, 21, 6, 2.8, 4, 15
local ABOVE = vector.create(0, 1.6, 0)

local statuses, news, news_age = nil, {}, 0

---@param objective table
---@return string
local function text_of(objective)
    local text = style.translate(objective.text, objective.args)
    return objective.optional and style.translate("std-hud-optional", { text = text }) or text
end

---Draws one objective, and returns its height.
---@param objective table
---@param x number
---@param y number
---@param width number
---@return number
local function draw_objective(objective, x, y, width)
    local is_active = objective.status == "active"
    local has_count = is_active and (objective.count or 0) > 1
    local seconds = is_active and objective.seconds
    local opacity = objective.ended and math.clamp(6 - (game.time - objective.ended), 0, 1) or 1
    local lines = style.wrap(text_of(objective), SIZE, width - (seconds and 84 or 38))
    local height = #lines * LINE + 12 + (has_count and 14 or 0)
    local tone = is_active and objective.optional and colors.text or colors[STATUS_COLORS[objective.status]]
    tone = style.fade(tone, opacity)

    style.panel(x, y, width, height, opacity)
    if is_active then
        style.shape(BULLET, x + 16, y + 17, tone)
    elseif objective.status == "done" then
        style.shape(TICK, x + 16, y + 17, tone, 0, 2.5)
    else
        style.shape(SLASH, x + 16, y + 17, tone, math.pi / 4, 2.5)
        style.shape(SLASH, x + 16, y + 17, tone, -math.pi / 4, 2.5)
    end
    for index, line in ipairs(lines) do
        style.text(line, x + 30, y + index * LINE - 4.5, SIZE, is_active and colors.text or tone)
    end
    if seconds then
        local clock = ("%.0f:%02.0f"):format(math.floor(seconds / 60), seconds % 60)
        style.text(clock, x + width - 10, y + 16.5, SIZE, seconds <= HURRY and colors.danger or colors.accent, "right")
    end
    if has_count then
        style.bar(x + 30, y + height - 14, width - 100, 4, objective.progress / objective.count, tone)
        local count = math.floor(objective.progress) .. " / " .. objective.count
        style.text(count, x + width - 10, y + height - 13, 14, colors.dim, "right")
    end
    return height
end

local listed_height = 0

---@param frame HudFrame
---@param place Widget
local function draw_objectives(frame, place)
    local list = frame.shared.objectives
    if not list or frame.state == "cutscene" then return end
    local x, top = style.corner(place, place.width, listed_height)
    local y, shown = top, 0
    for pass = 1, 2 do -- the optional ones come last
        for _, objective in ipairs(list) do
            if shown < MOST_LISTED and (objective.optional and 2 or 1) == pass then
                y, shown = y + draw_objective(objective, x, y, place.width) + 4, shown + 1
            end
        end
    end
    if #list > shown then style.text(style.translate("std-hud-more", { count = #list - shown }), x + 30, y + 10, 14) end
    listed_height = y - top
end

---What is there in the first frame is no news, since that is also the frame after a load.
---@param list table[]
local function gather_news(list)
    local now = {}
    for _, objective in ipairs(list) do
        now[objective.key] = objective.status
        if statuses and statuses[objective.key] ~= objective.status and #news < MOST_NEWS then
            news[#news + 1] = { status = objective.status, text = text_of(objective) }
        end
    end
    statuses = now
end

---@param frame HudFrame
---@param place Widget
local function draw_news(frame, place)
    gather_news(frame.shared.objectives or EMPTY)
    local item, banner = news[1], frame.shared.banner
    if not item or frame.state ~= "play" or banner and game.time < banner.began + banner.seconds then return end
    -- The more there is waiting, the sooner each goes, so that none is stale.
    news_age = news_age + frame.dt * #news
    local opacity = measures.presence(news_age, NEWS_SECONDS)
    local x, y = style.corner(place, 0, 0)
    local tone = style.fade(colors[STATUS_COLORS[item.status]], opacity)
    local width = math.max(200, style.text_width(item.text, 22) + 30)
    style.panel(x - width / 2, y - 16, width, 58, opacity)
    style.text(style.translate("std-hud-objective-" .. item.status), x, y, 14, tone, "center")
    style.text(item.text, x, y + 22, 22, style.fade(colors.text, opacity), "center")
    if news_age < NEWS_SECONDS then return end
    table.remove(news, 1)
    news_age = 0
end

---Draws an icon on a point of the world; or, while that is out of sight, on an oval that keeps clear of the corners.
---@param frame HudFrame
---@param kind string
---@param position vector
---@param color? string
---@param is_main boolean Whether it has its distance, and clings to the oval.
local function draw_mark(frame, kind, position, color, is_main)
    local point = camera.project(position + ABOVE)
    local middle_x, middle_y = hud.width / 2, hud.height / 2
    local angle = measures.bearing(frame, position)
    local x, y = math.sin(angle), math.abs(math.cos(angle))
    if point then
        x, y = point.x - middle_x, point.y - middle_y
    end
    local beyond = math.sqrt((x / (middle_x - 90)) ^ 2 + (y / (middle_y - 100)) ^ 2)
    if not point or beyond > 1 then
        if not is_main then return end
        x, y = x / beyond, y / beyond
        style.shape(ARROW, middle_x + x, middle_y + y, color or colors.accent, math.atan2(x, -y))
    end
    icons.draw(kind, middle_x + x, middle_y + y, color)
    if not is_main then return end
    local distance = measures.distance(vector.magnitude(position - frame.position))
    local is_arrow_above = (not point or beyond > 1) and y < 0
    style.text(distance, middle_x + x, middle_y + y + (is_arrow_above and 20 or -20), 14, nil, "center")
end

---@param frame HudFrame
local function draw_world_markers(frame)
    if not camera.position then return end
    for _, marker in ipairs(frame.shared.hud and frame.shared.hud.markers or EMPTY) do
        if marker.in_world then draw_mark(frame, marker.kind, icons.position(marker), marker.color, true) end
    end
    for _, objective in ipairs(frame.shared.objectives or EMPTY) do
        local nearest, least = nil, math.huge
        for _, mark in ipairs(objective.marks) do
            local distance = vector.magnitude(mark.position - frame.position)
            if distance < least then
                nearest, least = mark, distance
            end
        end
        for _, mark in ipairs(objective.marks) do
            local color = objective.optional and colors.text or nil
            draw_mark(frame, "objective", icons.position(mark), color, mark == nearest)
        end
    end
end

return function(widgets)
    widgets.add("world_markers", { order = -10, draw = draw_world_markers })
    widgets.add("objectives", { x = 24, y = 24, width = 290, order = 20, when = "always", draw = draw_objectives })
    widgets.add("objective_news", { anchor = "top", y = 150, when = "always", draw = draw_news })
end
