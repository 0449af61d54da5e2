-- The view behind the main menu: the camera drifts off the harbour of the village.

local village = require("../world/places").island.at.village.position

local v = vector.create
local seconds = 0

---@param dt number
return function(dt)
    seconds = seconds + dt
    local angle = math.sin(seconds * 0.04) * 0.5 - 0.5
    camera.look_at(village + v(math.sin(angle) * 70, 11, math.cos(angle) * 70), village + v(-6, 7, 0))
end
