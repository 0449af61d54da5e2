-- The widgets `notices`, `letterbox`, `banner` and `dialogue`.
local measures = require("@std/hud/client/measures")
local style = require("@std/hud/client/style")

local colors = style.colors
local NOTICE_SECONDS, MOST_NOTICES, BAR, BAR_SECONDS, CLEARING_SECONDS = 5, 5, 84, 0.5, 0.6

local notices, bars, darkness = {}, nil, 0

net.on("std:notice", function(text, args)
    -- An argument may itself be the id of a translation, such as an item's title.
    local filled = type(args) == "table" and table.clone(args) or nil
    for key, value in pairs(filled or {}) do
        if filled and type(value) ~= "number" then filled[key] = style.translate(value) end
    end
    local words, last = style.translate(text, filled), notices[#notices]
    if last and last.text == words then
        last.age = math.min(last.age, 0.2)
        return
    end
    table.insert(notices, { text = words, lines = style.wrap(words, 17, 330), age = 0 })
    if #notices > MOST_NOTICES then table.remove(notices, 1) end
end)

---@param frame HudFrame
---@param place Widget
local function draw_notices(frame, place)
    if notices[1] and notices[1].age >= NOTICE_SECONDS then table.remove(notices, 1) end
    local total = 0
    for _, notice in ipairs(notices) do
        total = total + #notice.lines * 21 + 12
    end
    local x, y = style.corner(place, 340, total)
    for _, notice in ipairs(notices) do
        notice.age = notice.age + frame.dt
        local opacity, width, height = measures.presence(notice.age, NOTICE_SECONDS), 0, #notice.lines * 21 + 8
        for _, line in ipairs(notice.lines) do
            width = math.max(width, style.text_width(line, 17))
        end
        style.panel(x, y, width + 26, height, opacity)
        style.rect(x, y + 4, 3, height - 8, style.fade(colors.accent, opacity))
        for index, line in ipairs(notice.lines) do
            style.text(line, x + 13, y + index * 21 - 6.5, 17, style.fade(colors.text, opacity))
        end
        y = y + height + 4
    end
end

---@param frame HudFrame
local function draw_letterbox(frame)
    local scene = frame.shared.cutscene
    local fade = scene and scene.fade
    if fade then
        local share = fade.seconds > 0 and math.clamp((game.time - fade.began) / fade.seconds, 0, 1) or 1
        darkness = fade.from + (fade.to - fade.from) * share
    else
        darkness = math.max(0, darkness - frame.dt / CLEARING_SECONDS)
    end
    if darkness > 0 then style.rect(0, 0, hud.width, hud.height, style.fade("#000000", darkness)) end

    bars = math.clamp((bars or scene and 1 or 0) + (scene and frame.dt or -frame.dt) / BAR_SECONDS, 0, 1)
    local height = BAR * bars * (2 - bars)
    style.rect(0, 0, hud.width, height, "#000000")
    style.rect(0, hud.height - height, hud.width, height, "#000000")
    if not (scene and scene.skippable and bars == 1) then return end
    local key, caption = style.key_name("skip"), style.translate("std-hud-skip")
    local x = hud.width - 48 - style.text_width(caption, 17) - style.text_width(key or "", 14)
    local width, held = style.hint(key, caption, x, BAR / 2, false, colors.dim), input.held_for("skip")
    if held > 0 then style.bar(x, BAR / 2 + 17, width, 3, held / scene.hold, colors.accent) end
end

---@param frame HudFrame
---@param place Widget
local function draw_banner(frame, place)
    local banner = frame.shared.banner
    local opacity = banner and measures.presence((game.time - banner.began) / 2, banner.seconds / 2) or 0
    if opacity == 0 or frame.state == "map" then return end
    local x, y = style.corner(place, 0, 0)
    local title = style.translate(banner.title, banner.args)
    local half = math.max(80, style.text_width(title, 52) / 2) * opacity
    local subtitle = banner.subtitle and style.translate(banner.subtitle, banner.args)
    local width = math.max(style.text_width(title, 52), style.text_width(subtitle or "", 22), 160) + 64
    style.panel(x - width / 2, y - 42, width, subtitle and 124 or 96, 0.75 * opacity)
    style.text(title, x, y, 52, style.fade(colors.text, opacity), "center")
    style.rect(x - half, y + 35, half * 2, 2, style.fade(colors.accent, opacity))
    if subtitle then style.text(subtitle, x, y + 58, 22, style.fade(colors.text, opacity), "center") end
end

---@param frame HudFrame
---@param place Widget
local function draw_dialogue(frame, place)
    local line = frame.shared.line
    local opacity = line and measures.presence((game.time - line.began) * 2, line.seconds * 2) or 0
    if opacity == 0 then return end
    local is_in_bar = frame.shared.cutscene ~= nil
    local lines, width = style.wrap(style.translate(line.text, line.args), 20, is_in_bar and 1000 or 620), 120
    local height = #lines * 24 + (line.speaker and 18 or 0) + 14
    local x, y = style.corner(place, 0, height)
    if is_in_bar then
        x, y = hud.width / 2, hud.height - math.max(height, (BAR + height) / 2)
    else
        for _, words in ipairs(lines) do
            width = math.max(width, style.text_width(words, 20))
        end
        style.panel(x - width / 2 - 14, y, width + 28, height, opacity)
    end
    if line.speaker then
        style.text(style.translate(line.speaker), x, y + 15, 15, style.fade(colors.accent, opacity), "center")
        y = y + 18
    end
    for index, words in ipairs(lines) do
        style.text(words, x, y + index * 24 - 5, 20, style.fade(colors.text, opacity), "center")
    end
end

return function(widgets)
    widgets.add("notices", { anchor = "left", x = 24, y = 110, draw = draw_notices })
    widgets.add("letterbox", { order = 90, when = "always", draw = draw_letterbox })
    widgets.add("banner", { anchor = "top", y = 200, order = 100, when = "always", draw = draw_banner })
    widgets.add("dialogue", { anchor = "bottom", y = -84, order = 100, when = "always", draw = draw_dialogue })
end
