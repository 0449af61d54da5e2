-- The HUD's look: colours, and helpers that draw at a point of the picture.
local layout = require("./layout")
local translate = require("./translate")

local style = { corner = layout.corner, translate = translate }

style.colors = {
    text = "#f4f1e8",
    dim = "#c4c8c4",
    panel = "#0c1116",
    accent = "#ffc94d",
    good = "#8fdc7a",
    danger = "#ff5544",
    ally = "#62b8ff",
    armor = "#9cc8ea",
}

-- Clients have no services, so the first copy of this module gives the later ones its colours.
events.on("std:hud_colors", function(asked) asked.colors = asked.colors or style.colors end)
local question = {}
events.emit("std:hud_colors", question)
style.colors = question.colors

-- The host does not measure text. These are about the widths of letters, as shares of the text's size.
local LETTER, LETTER_EXTRAS =
    0.55, { ["[ iIjl.,:;!']"] = -0.31, ["[frt()/-]"] = -0.17, ["[mwMW]"] = 0.25, ["%u"] = 0.08 }
local MOST_MEASURED = 500

local widths, measured = {}, 0

---Returns a `#rrggbb` colour with an opacity from 0 to 1.
---@param color string
---@param opacity number
---@return string
function style.fade(color, opacity)
    if #color ~= 7 then return color end
    return ("%s%02x"):format(color, math.floor(math.clamp(opacity, 0, 1) * 255))
end

---Returns about how wide a text is.
---@param text string
---@param size number
---@return number
function style.text_width(text, size)
    if not widths[text] then
        if measured == MOST_MEASURED then
            widths, measured = {}, 0
        end
        local width = (utf8.len(text) or #text) * LETTER
        for pattern, extra in pairs(LETTER_EXTRAS) do
            width = width + select(2, text:gsub(pattern, "")) * extra
        end
        widths[text], measured = width, measured + 1
    end
    return widths[text] * size
end

---Breaks text into lines of about a width.
---@param text string
---@param size number
---@param width number
---@return string[]
function style.wrap(text, size, width)
    local lines = {}
    for word in text:sub(1, 600):gmatch("%S+") do
        local longer = lines[1] and lines[#lines] .. " " .. word
        if longer and style.text_width(longer, size) <= width then
            lines[#lines] = longer
        else
            lines[#lines + 1] = word
        end
    end
    return lines
end

-- The host copies what it is given, so these are used again for each item.
local box, words, disc, outline = {}, {}, { anchor = "center" }, {}

---@param x number
---@param y number
---@param width number
---@param height number
---@param color string
---@param radius? number
function style.rect(x, y, width, height, color, radius)
    if width <= 0 or height <= 0 then return end
    box.x, box.y, box.width, box.height, box.color, box.radius = x, y, width, height, color, radius or 0
    hud.rect(box)
end

---Draws the dark plate that lies behind a widget.
---@param x number
---@param y number
---@param width number
---@param height number
---@param opacity? number
function style.panel(x, y, width, height, opacity)
    style.rect(x, y, width, height, style.fade(style.colors.panel, 0.6 * (opacity or 1)), 5)
end

---@param x number
---@param y number
---@param width number
---@param height number
---@param share number
---@param color string
function style.bar(x, y, width, height, share, color)
    style.rect(x, y, width, height, "#ffffff28")
    style.rect(x, y, width * math.clamp(share, 0, 1), height, color)
end

---Draws one line of text, whose middle is at the height `y`.
---@param text any
---@param x number
---@param y number
---@param size number
---@param color? string
---@param align? "left"|"center"|"right"
function style.text(text, x, y, size, color, align)
    words.anchor = align or "left"
    words.x, words.y = x - hud.width * layout.ANCHORS[words.anchor][1], y - hud.height / 2
    words.size, words.color = size, color or style.colors.text
    hud.text(text, words)
end

---@param x number
---@param y number
---@param radius number
---@param color string
function style.circle(x, y, radius, color)
    disc.x, disc.y, disc.radius, disc.color = x - hud.width / 2, y - hud.height / 2, radius, color
    hud.circle(disc)
end

---Fills a polygon around a point; with a `thickness`, draws a line through its corners instead.
---@param points number[]
---@param x number
---@param y number
---@param color string
---@param rotation? number
---@param thickness? number
function style.shape(points, x, y, color, rotation, thickness)
    outline.x, outline.y, outline.color, outline.rotation, outline.thickness = x, y, color, rotation, thickness
    if thickness then return hud.line(points, outline) end
    hud.polygon(points, outline)
end

---Returns the points of an arc, whose angles go clockwise from the top.
---@param radius number
---@param from number
---@param to number
---@return number[]
function style.arc(radius, from, to)
    local points, steps = {}, math.max(1, math.ceil(math.abs(to - from) / 0.13))
    for step = 0, steps do
        local angle = from + (to - from) * step / steps
        points[step * 2 + 1], points[step * 2 + 2] = math.sin(angle) * radius, -math.cos(angle) * radius
    end
    return points
end

---Returns the name of the key for an action, or nothing if the game has no such action.
---@param action string
---@return string?
function style.key_name(action)
    local ok, name = pcall(input.key_name, action)
    return ok and name or nil
end

---Draws a key's cap and then a caption, from `x`; or around it, on a plate. Returns their width.
---@param key string?
---@param caption string
---@param x number
---@param y number
---@param is_centered? boolean
---@param color? string
---@return number
function style.hint(key, caption, x, y, is_centered, color)
    local cap = key and math.max(22, style.text_width(key, 14) + 14) or 0
    local gap, rest = key and 6 or 0, style.text_width(caption, 17) + 4
    local width = cap + gap + rest
    if is_centered then
        x = x - width / 2
        style.panel(x - 7, y - 17, width + 14, 34)
    end
    if key then
        style.rect(x, y - 11, cap, 22, "#ffffffd0", 4)
        style.rect(x + 1.5, y - 9.5, cap - 3, 19, "#242b33", 3)
        style.text(key, x + cap / 2, y, 14, nil, "center")
    end
    style.text(caption, x + cap + gap + (is_centered and rest / 2 or 2), y, 17, color, is_centered and "center" or nil)
    return width
end

return style
