-- The widget `compass`: a strip that shows half of the horizon.
local icons = require("@std/hud/client/icons")
local measures = require("@std/hud/client/measures")
local style = require("@std/hud/client/style")
local wrap = require("@std/axes").wrap

local colors = style.colors
local POINTS = { [0] = "std-hud-north", [6] = "std-hud-east", [12] = "std-hud-south", [18] = "std-hud-west" }
local NEEDLE = { -5, 0, 5, 0, 0, -6 }
local HEIGHT, TICKS, QUARTER = 28, 24, math.pi / 2

---@param frame HudFrame
---@param place Widget
local function draw(frame, place)
    if not camera.position then return end
    local left, top = style.corner(place, place.width, HEIGHT)
    local middle, y, reach = left + place.width / 2, top + HEIGHT / 2, place.width / 2 - 14
    style.panel(left, top, place.width, HEIGHT)
    for tick = 0, TICKS - 1 do
        local share = wrap(tick / TICKS * 2 * math.pi - frame.heading) / QUARTER
        if math.abs(share) < 1 then
            local x, opacity = middle + share * reach, (1 - math.abs(share)) * 5
            if POINTS[tick] then
                local color = style.fade(tick == 0 and colors.accent or colors.text, opacity)
                style.text(style.translate(POINTS[tick]), x, y, 18, color, "center")
            else
                local half = tick % 3 == 0 and 6 or 3
                style.rect(x - 0.75, y - half, 1.5, half * 2, style.fade(colors.dim, opacity))
            end
        end
    end
    style.shape(NEEDLE, middle, top + HEIGHT + 7, colors.text)
    icons.each(frame, function(kind, position, color)
        if kind == "ally" or kind ~= "objective" and vector.magnitude(position - frame.position) > place.range then
            return
        end
        local share = measures.bearing(frame, position) / QUARTER
        if kind == "objective" or math.abs(share) < 1 then
            icons.draw(kind, middle + math.clamp(share, -1, 1) * reach, top - 4, color)
        end
    end)
end

return function(widgets) widgets.add("compass", { anchor = "top", y = 24, width = 440, range = 250, draw = draw }) end
