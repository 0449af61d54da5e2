-- The widgets `match_stakes`, for flags and capture points, and `teammates`.
local style = require("@std/hud/client/style")
local words = require("./words")

local colors = style.colors
local v = vector.create
local POLE, CLOTH = { -6, -8, -4, -8, -4, 8, -6, 8 }, { -4, -8, 8, -3.5, -4, 1 }
local CHEVRON = { -6, -4, 6, -4, 0, 3 }
local OVER_POINT, OVER_HEAD, NAME_RANGE = v(0, 4.8, 0), v(0, 1.2, 0), 25

---@param match table
---@param point Entity
---@param x number
---@param y number
local function draw_point(match, point, x, y)
    style.circle(x, y, 15, point.owner and words.color(match, point.owner) or "#0c1116c0")
    if point.taker then
        local color = point.is_contested and colors.accent or words.color(match, point.taker)
        style.shape(style.arc(17, 0, point.progress * 2 * math.pi), x, y, color, 0, 4)
    end
    local is_dark = point.owner and not match.has_teams
    style.text(words.text(point.title), x, y, 18, is_dark and colors.panel or nil, "center")
end

---@param text string
---@param x number
---@param color? string
local function draw_hint(text, x, color)
    local width = style.text_width(text, 19) + 24
    style.panel(x - width / 2, hud.height - 166, width, 32)
    style.text(text, x, hud.height - 150, 19, color, "center")
end

---@param frame HudFrame
---@param match table
---@param point Entity
---@param x number
local function draw_capture(frame, match, point, x)
    local way = point.position - frame.position
    if way.x ^ 2 + way.z ^ 2 > point.radius ^ 2 then
        local seen = camera.project(point.position + OVER_POINT)
        return seen and draw_point(match, point, seen.x, seen.y)
    end
    if not point.is_contested and point.taker ~= match.team then return end
    local id = point.is_contested and "std-match-contested" or "std-match-capturing"
    draw_hint(words.text(id, { point = words.text(point.title) }), x)
    style.bar(x - 110, hud.height - 128, 220, 8, point.progress, words.color(match, point.taker))
end

---@param frame HudFrame
---@param place Widget
local function draw_stakes(frame, place)
    local match = frame.shared.match
    if not match or match.result then return end
    local middle, y = style.corner(place, 0, 0)
    local is_carrying, is_own_home = false, false
    for index, stake in ipairs(match.stakes) do
        local offset = index - (#match.stakes + 1) / 2
        if stake.alive and stake.progress then
            draw_point(match, stake, middle + offset * 42, y)
            if camera.position then draw_capture(frame, match, stake, middle) end
        elseif stake.alive and stake.status then
            local x, color = middle + offset * 104, words.color(match, stake.team)
            local is_home = stake.status == "home"
            style.panel(x - 50, y - 14, 100, 28)
            style.shape(POLE, x - 34, y, color)
            style.shape(CLOTH, x - 34, y, color)
            local status = words.text("std-match-flag-status-" .. stake.status)
            style.text(status, x - 19, y, 16, is_home and colors.dim or colors.accent)
            is_carrying = is_carrying or stake.carrier == frame.entity
            is_own_home = is_own_home or is_home and stake.team == match.team
        end
    end
    if not is_carrying then return end
    draw_hint(words.text(is_own_home and "std-match-carrying" or "std-match-carrying-blocked"), middle, colors.accent)
end

---@param frame HudFrame
local function draw_mates(frame)
    local match = frame.shared.match
    if not match or match.result or not camera.position then return end
    for _, row in ipairs(match.board) do
        local mate = row.team == match.team and row.id ~= match.id and row.entity
        local seen = mate and mate.alive and not mate.dead and camera.project(mate.position + OVER_HEAD)
        if mate and seen then
            style.shape(CHEVRON, seen.x, seen.y, words.color(match, row.team))
            local is_near = vector.magnitude(mate.position - frame.position) < NAME_RANGE
            if is_near then style.text(row.name, seen.x, seen.y - 14, 14, nil, "center") end
        end
    end
end

return function(widgets)
    widgets.add("teammates", { order = -12, draw = draw_mates })
    widgets.add("match_stakes", { anchor = "top", y = 146, draw = draw_stakes })
end
