-- The first half of a move: from an input to a velocity and a stance. `movement.step` goes on to slide the walker, and
-- a character leaves that to physics.

local axes = require("@std/axes")

local ZERO, UP = vector.create(0, 0, 0), vector.create(0, 1, 0)
-- Seconds for which one that has walked off an edge can still jump.
local GRACE = 0.12
-- Shares of its height that are under water: it swims beyond the first, floats at the second, and wades at the third.
local SWIMS, FLOATS, WADES = 0.72, 0.74, 0.66
local WATER_ACCELERATION = 14
-- Metres above the water of the highest bank that a swimmer climbs.
local HIGHEST_BANK = 1.1

---@param from vector
---@param to vector
---@param most number
---@return vector
local function approach(from, to, most)
    local gap = vector.magnitude(to - from)
    return gap <= most and to or from + (to - from) * (most / gap)
end

---@param state MoveState
---@return number # Of the walker's feet.
local function feet_of(state)
    return state.position.y - (state.is_crouched and state.gait.crouch_height or state.shape.height or 1.8) / 2
end

---The upward speed that takes a swimmer onto the bank ahead, if there is one within reach.
---@param state MoveState
---@param wish vector
---@return number?
local function climb_out(state, wish)
    local filter, reach = { ignore = state.entity }, (state.shape.radius or 0.5) + 0.3
    local waterline = vector.create(state.position.x, state.water_level --[[@as number]], state.position.z)
    local ahead = waterline + vector.normalize(wish) * reach
    local top = physics.raycast(ahead + UP * (HIGHEST_BANK + 0.4), -UP, HIGHEST_BANK + 1.2, filter)
    if not top or top.normal.y < 0.7 or top.point.y > waterline.y + HIGHEST_BANK then return nil end
    -- A character is no bank. A client knows one by its `stance`.
    if top.entity.intent or top.entity.stance then return nil end
    if physics.raycast(waterline + UP * (HIGHEST_BANK + 0.3), wish, reach, filter) then return nil end
    return math.sqrt(2 * state.gait.gravity * math.max(0, top.point.y - feet_of(state) + 0.25))
end

---@param state MoveState
---@param input MoveInput
---@param wish vector
---@param sunk number Metres below the depth at which it floats.
---@param dt number
---@return vector, Stance, number
local function swim(state, input, wish, sunk, dt)
    local gait = state.gait
    local speed = gait.swim_speed or gait.walk_speed / 2
    local leap = sunk < 0.3 and wish ~= ZERO and not input.crouch and climb_out(state, wish)
    if leap then return wish * speed + UP * leap, "air", GRACE end
    local rise = input.crouch and -speed or math.max(-1, math.min(sunk * 4, input.jump and speed or 1.2))
    local wanted = wish * speed * (input.sprint and 1.4 or 1) + UP * rise
    -- Water brakes a dive in proportion to its speed.
    local most = (WATER_ACCELERATION + math.abs(state.velocity.y) * 5) * dt
    return approach(state.velocity, wanted, most), "swim", GRACE
end

---Returns the velocity with which to move for `dt` seconds, the stance, and the new `airborne`. It changes nothing.
---@param state MoveState
---@param input MoveInput Its `look` is not read.
---@param dt number
---@return vector velocity
---@return Stance stance
---@return number airborne
return function(state, input, dt)
    local gait, velocity, rotation, stance = state.gait, state.velocity, state.rotation, state.stance
    local move = approach(ZERO, input.move or ZERO, 1) * ((gait.speed_factor or 1) * (gait.weapon_pace or 1))
    local sin, cos = math.sin(rotation.y), math.cos(rotation.y)
    local wish = vector.create(move.x * cos - move.y * sin, 0, -move.x * sin - move.y * cos)

    if stance == "fly" then
        local lift = (input.jump and 1 or 0) - (input.crouch and 1 or 0)
        local way = axes.forward(rotation) * move.y + vector.create(cos * move.x, lift, -sin * move.x)
        local speed = (gait.fly_speed or gait.sprint_speed) * (input.sprint and 2.5 or 1)
        return approach(velocity, approach(ZERO, way, 1) * speed, gait.ground_acceleration * dt), "fly", GRACE
    end

    local depth = state.water_level and (state.water_level - feet_of(state)) / (state.shape.height or 1.8) or 0
    if depth > (stance == "swim" and WADES or SWIMS) and (stance == "swim" or velocity.y <= 0) then
        return swim(state, input, wish, (depth - FLOATS) * (state.shape.height or 1.8), dt)
    end

    local airborne = state.grounded and 0 or (state.airborne or GRACE) + dt
    local has_footing = airborne < GRACE
    local speed = input.sprint and gait.sprint_speed or gait.walk_speed
    if state.is_crouched then speed = gait.crouch_speed or gait.walk_speed / 2 end
    if depth > 0.2 then speed = speed * (1.15 - math.min(depth, SWIMS) * 0.75) end
    local acceleration = has_footing and gait.ground_acceleration or gait.air_acceleration
    local level = approach(vector.create(velocity.x, 0, velocity.z), wish * speed, acceleration * dt)
    if has_footing and input.jump and not state.is_crouched then return level + UP * gait.jump_speed, "air", GRACE end
    stance = not has_footing and "air" or state.is_crouched and "crouch" or "stand"
    return level + UP * (velocity.y - gait.gravity * dt), stance, airborne
end
