-- The arithmetic that the library's widgets share.
local translate = require("./translate")
local wrap = require("@std/axes").wrap

local measures = {}

---@param metres number
---@return string
function measures.distance(metres)
    if metres < 1000 then return translate("std-hud-metres", { count = math.floor(metres + 0.5) }) end
    return translate("std-hud-kilometres", { count = math.floor(metres / 100 + 0.5) / 10 })
end

---Returns how opaque something is that shows for `seconds`, fading in and out.
---@param age number
---@param seconds number
---@return number
function measures.presence(age, seconds) return math.clamp(math.min(age / 0.2, (seconds - age) / 0.4), 0, 1) end

---Returns the angle at which a point lies from the player, clockwise from where they look, between -pi and pi.
---@param frame HudFrame
---@param position vector
---@return number
function measures.bearing(frame, position)
    local way = position - frame.position
    return wrap(math.atan2(way.x, -way.z) - frame.heading)
end

return measures
