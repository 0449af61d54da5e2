-- How a player's actions turn their view. The controls use it, and so does a client that predicts.

local axes = require("@std/axes")

local looking = {}

local ZERO = vector.create(0, 0, 0)
-- Radians a second of looking by keys: at first, for aiming, and after `TURN_RAMP` seconds.
local SLOW_TURN, FAST_TURN, TURN_RAMP = 0.35, 2.6, 0.5
-- Seconds without looking, after which a driver's view goes back to the road.
local RECENTRE = 1.2

---Returns the radians to turn in this tick, and how far the keys have sped up.
---@param look vector The action `look`.
---@param keys vector The action `turn`.
---@param haste number How far they had sped up, from 0 to 1.
---@param dt number
---@return vector look
---@return number haste
function looking.turn(look, keys, haste, dt)
    haste = keys ~= ZERO and math.min(1, haste + dt / TURN_RAMP) or 0
    return look + keys * vector.create(1, 0.6, 0) * (SLOW_TURN + (FAST_TURN - SLOW_TURN) * haste) * dt, haste
end

---A rider's view turns with the vehicle, and a driver's drifts back to the road. Returns the radians to turn.
---@param rider Entity
---@param state table Keeps `heading` and `idle`.
---@param is_driver boolean
---@param look vector
---@param dt number
---@return vector
function looking.ride(rider, state, is_driver, look, dt)
    local vehicle = rider.vehicle
    local heading = axes.rotation_of(vehicle.forward).y
    local swing = heading - (state.heading or heading)
    state.heading, state.idle = heading, look == ZERO and state.idle + dt or 0
    if is_driver and state.idle > RECENTRE and vector.magnitude(vehicle.velocity) > 2 then
        local gap = axes.wrap(heading - rider.aim.y - swing)
        return vector.create(-swing - gap * 3 * dt, -rider.aim.x * 3 * dt, 0)
    end
    return look - vector.create(swing, 0, 0)
end

return looking
