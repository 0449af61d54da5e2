-- The widgets `minimap` and `map`.
local atlas = require("@std/hud/client/atlas")
local fog = require("@std/hud/fog")
local icons = require("@std/hud/client/icons")
local measures = require("@std/hud/client/measures")
local style = require("@std/hud/client/style")

local colors = style.colors
local YOU, YOU_EDGE = { 0, -8, 6, 7, 0, 3.5, -6, 7 }, { 0, -12, 9, 10, 0, 6, -9, 10 }
local UNEXPLORED, PHOTO_SPAN, MOST_ZOOM, MOST_FOG_ROWS = "#121a22c4", 1000, 8, 200

local is_open, zoom, pan, range = false, 1, vector.zero, nil

input.context("map", { label = "Map", priority = 5 })
input.action("map", { label = "Map", keys = { "m", "pad_back" } })
input.action("map_zoom", {
    label = "Zoom",
    context = "map",
    wheel = true,
    positive = { "page_up", "pad_right_shoulder" },
    negative = { "page_down", "pad_left_shoulder" },
})
input.action("map_pan", {
    label = "Move the map",
    context = "map",
    left = "left",
    right = "right",
    up = "up",
    down = "down",
    stick = "right",
})

---@param x number
---@param y number
---@param angle number
local function draw_you(x, y, angle)
    style.shape(YOU_EDGE, x, y, "#0c1116d0", angle)
    style.shape(YOU, x, y, "#ffffff", angle)
end

---@param frame HudFrame
---@param place Widget
local function draw_minimap(frame, place)
    if not frame.entity then return end
    local radius, center = place.size / 2, frame.position
    local left, top = style.corner(place, place.size, place.size)
    local x, y, turn = left + radius, top + radius, place.rotates and -frame.heading or 0
    local wanted = frame.entity.vehicle and place.driving_range or place.range
    range = (range or wanted) + (wanted - (range or wanted)) * math.min(1, frame.dt * 3)

    local sheet = atlas.image(frame.shared.hud and frame.shared.hud.map)
    if not (sheet and atlas.covers(sheet, center, range)) then
        local widest = range > place.range + 1 and place.driving_range or place.range
        sheet = atlas.photo("std_minimap", center, math.max(widest, place.range) * 2.8, 192, 10)
    end
    style.circle(x, y, radius + 4, style.fade(colors.panel, 0.7))
    hud.image(sheet.path, {
        x = left,
        y = top,
        width = place.size,
        height = place.size,
        part = atlas.part(sheet, center.x - range, center.z - range, range * 2, range * 2),
        rotation = turn,
        round = true,
        color = "#dcdcdc",
    })

    local north_x, north_y = x + math.sin(turn) * radius, y - math.cos(turn) * radius
    style.circle(north_x, north_y, 9, colors.panel)
    style.text(style.translate("std-hud-north"), north_x, north_y, 13, colors.accent, "center")
    local cos, sin = math.cos(turn) * radius / range, math.sin(turn) * radius / range
    icons.each(frame, function(kind, position, color)
        local way = position - center
        local across, down = way.x * cos - way.z * sin, way.x * sin + way.z * cos
        local beyond = math.max(1, math.sqrt(across * across + down * down) / (radius - 6))
        if beyond == 1 or kind == "objective" then icons.draw(kind, x + across / beyond, y + down / beyond, color) end
    end)
    draw_you(x, y, frame.heading + turn)
end

---The part of the ground that the full map shows, and where in the picture.
---@class MapWindow
---@field left number
---@field top number
---@field width number
---@field height number
---@field x number The west edge, in the world.
---@field z number The north edge.
---@field scale number Units to a metre.

---Covers the gaps between the explored runs. Edges are whole units, so that no seams show.
---@param explored string
---@param window MapWindow
local function draw_fog(explored, window)
    local function across(column)
        return window.left + math.clamp(math.floor((column * fog.CELL - window.x) * window.scale), 0, window.width)
    end
    local first_column, count = math.floor(window.x / fog.CELL), fog.count(explored)
    local right, step = window.left + window.width, math.max(math.ceil(window.height / MOST_FOG_ROWS), 2)
    local y, blank_from = 0, 0
    while y < window.height do
        local row = math.floor((window.z + (y + 0.5) / window.scale) / fog.CELL)
        local row_end = math.ceil(((row + 1) * fog.CELL - window.z) * window.scale - 0.5)
        local below, x = math.min(math.max(row_end, y + step), window.height), window.left
        for index = fog.search(explored, row, first_column), count do
            local its_row, first, last = fog.run(explored, index)
            if its_row ~= row or x >= right then break end
            style.rect(x, window.top + y, across(first) - x, below - y, UNEXPLORED)
            x = across(last + 1)
        end
        if x > window.left then
            style.rect(x, window.top + y, right - x, below - y, UNEXPLORED)
            style.rect(window.left, window.top + blank_from, window.width, y - blank_from, UNEXPLORED)
            blank_from = below
        end
        y = below
    end
    style.rect(window.left, window.top + blank_from, window.width, window.height - blank_from, UNEXPLORED)
end

---Takes the player's zooming and panning, and returns what is then in view.
---@param frame HudFrame
---@param place Widget
---@param sheet Sheet
---@return MapWindow
local function steer(frame, place, sheet)
    local turned = input.value("map_zoom")
    zoom = math.clamp(zoom * 1.3 ^ (input.wheel ~= 0 and turned or turned * frame.dt * 6), 1, MOST_ZOOM)
    local fit = math.min(place.size, hud.width - 80) / math.max(sheet.size.x, sheet.size.z)
    local width, height = math.floor(sheet.size.x * fit), math.floor(sheet.size.z * fit)
    local push, slack = input.value("map_pan"), sheet.size * (1 - 1 / zoom) / 2
    local wanted = frame.position + pan + vector.create(push.x, 0, -push.y) * (frame.dt * 500 / fit / zoom)
    local center = sheet.center + vector.clamp((wanted - sheet.center) * vector.create(1, 0, 1), -slack, slack)
    if push ~= vector.zero then pan = center - frame.position end
    local left, top = style.corner(place, width, height)
    local corner = center - sheet.size / zoom / 2
    return {
        left = math.floor(left),
        top = math.floor(top),
        width = width,
        height = height,
        x = corner.x,
        z = corner.z,
        scale = fit * zoom,
    }
end

---Draws a grid whose squares are a round number of metres, and says how many.
---@param window MapWindow
local function draw_grid(window)
    local metres = 10 ^ math.floor(math.log10(170 / window.scale))
    metres = metres * (metres * window.scale < 34 and 5 or metres * window.scale < 85 and 2 or 1)
    local step, bottom = metres * window.scale, window.top + window.height
    for x = -window.x % metres * window.scale, window.width, step do
        style.rect(window.left + x, window.top, 1, window.height, "#ffffff14")
    end
    for y = -window.z % metres * window.scale, window.height, step do
        style.rect(window.left, window.top + y, window.width, 1, "#ffffff14")
    end
    style.rect(window.left + 14, bottom - 16, step, 2, colors.text)
    style.text(measures.distance(metres), window.left + 14, bottom - 28, 14)
end

---@param kinds table<string, boolean>
---@param x number
---@param y number
local function draw_legend(kinds, x, y)
    draw_you(x, y, 0)
    style.text(style.translate("std-hud-you"), x + 20, y, 16)
    for kind in pairs(kinds) do
        local id = "std-hud-marker-" .. kind
        local title = icons.kinds[kind] and icons.kinds[kind].title or id
        if style.translate(title) ~= id then
            y = y + 28
            icons.draw(kind, x, y)
            style.text(style.translate(title), x + 20, y, 16)
        end
    end
end

---@param frame HudFrame
---@param place Widget
local function draw_map(frame, place)
    local state = frame.shared.hud or {}
    local map = state.map
    local sheet = atlas.image(map)
    if not sheet then
        local span = map and math.min(math.max(map.size.x, map.size.z), PHOTO_SPAN) or PHOTO_SPAN
        sheet = atlas.photo("std_map", map and span < PHOTO_SPAN and map.center or frame.position, span, 640, 30)
    end
    local window = steer(frame, place, sheet)
    local left, top, width, height = window.left, window.top, window.width, window.height
    style.rect(0, 0, hud.width, hud.height, "#080c10e0")
    style.rect(left - 2, top - 2, width + 4, height + 4, "#48525c")
    local part = atlas.part(sheet, window.x, window.z, width / window.scale, height / window.scale)
    hud.image(sheet.path, { x = left, y = top, width = width, height = height, part = part })
    if state.has_fog then draw_fog(state.explored, window) end
    draw_grid(window)

    local kinds = {}
    local function project(position)
        local x, y = (position.x - window.x) * window.scale, (position.z - window.z) * window.scale
        return left + math.clamp(x, 0, width),
            top + math.clamp(y, 0, height),
            x >= 0 and y >= 0 and x <= width and y <= height
    end
    icons.each(frame, function(kind, position, color, title)
        local x, y, is_inside = project(position)
        if not is_inside and kind ~= "objective" then return end
        kinds[kind] = true
        icons.draw(kind, x, y, color)
        local shows_title = zoom > 3 or (icons.kinds[kind] or icons.kinds.place).shows_title
        if title and shows_title then style.text(style.translate(title), x, y + 19, 14, nil, "center") end
    end)
    local x, y = project(frame.position)
    local pulse = game.time % 1.5 / 1.5
    style.circle(x, y, 8 + 16 * pulse, style.fade(colors.text, 0.5 * (1 - pulse)))
    draw_you(x, y, frame.heading)

    local side = math.min(left + width + 36, hud.width - 150)
    style.text(style.translate(map and map.title or "std-hud-map"), side - 10, top + 14, 28)
    draw_legend(kinds, side, top + 58)
    style.hint(style.key_name("map_zoom"), style.translate("std-hud-zoom"), side - 10, top + height - 76)
    style.hint(style.key_name("map_pan"), style.translate("std-hud-pan"), side - 10, top + height - 44)
    style.hint(style.key_name("map"), style.translate("std-hud-close"), side - 10, top + height - 12)
end

return function(widgets)
    widgets.add("minimap", {
        anchor = "top_right",
        x = -28,
        y = 28,
        size = 160,
        range = 90,
        driving_range = 170,
        rotates = true,
        draw = draw_minimap,
    })
    widgets.add("map", { anchor = "center", size = 620, order = 10, when = "map", fixed = true, draw = draw_map })

    ---Opens and closes the map, and returns whether it is open.
    return function(is_cutscene)
        local should_open = is_open ~= input.pressed("map") and widgets.get("map").visible and not is_cutscene
        if should_open ~= is_open then
            is_open, pan = should_open, vector.zero
            input.set_context("map", is_open)
        end
        return is_open
    end
end
