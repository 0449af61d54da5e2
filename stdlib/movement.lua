-- Walking, swimming and flying, as pure functions: `local movement = require("@std/movement")`.
-- `step` is a whole move. `plan` is its first half, which `@std/character` shares, leaving the rest to physics.

---@alias Stance "stand"|"crouch"|"air"|"swim"|"fly"|"seated"

---@class Gait
---@field walk_speed number Metres a second.
---@field sprint_speed number Metres a second.
---@field jump_speed number Metres a second, upward.
---@field gravity number Metres a second, each second, downward.
---@field ground_acceleration number Metres a second, each second.
---@field air_acceleration number Metres a second, each second.
---@field crouch_speed number? Half of `walk_speed` by default.
---@field crouch_height number? Metres; without it, `step` does not crouch.
---@field swim_speed number? Half of `walk_speed` by default.
---@field fly_speed number? `sprint_speed` by default.
---@field speed_factor number? On all speeds but the jump's.

---@class MoveState
---@field shape Shape The walker's solid as it stands; its `body` will do.
---@field gait Gait
---@field entity Entity? The walker, which must not block itself.
---@field position vector
---@field velocity vector
---@field rotation vector Pitch and yaw of the view.
---@field grounded boolean?
---@field stance Stance? "fly" lasts until you change it.
---@field is_crouched boolean?
---@field airborne number? Seconds since it last stood.
---@field water_level number? The height of the water where it is.

---@class MoveInput
---@field move vector? X to the right and Y forward, at most 1 long.
---@field look vector? Radians to turn in this step, X to the right and Y up.
---@field sprint boolean?
---@field crouch boolean? Also down, in water and in flight.
---@field jump boolean? Also up.

local wrap = require("@std/axes").wrap

local movement = {}

local ZERO, UP = vector.create(0, 0, 0), vector.create(0, 1, 0)
-- Short of straight up, where a camera cannot tell left from right.
local STEEPEST_PITCH = 1.5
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

---Returns a view, turned.
---@param rotation vector Pitch and yaw.
---@param look vector Radians, X to the right and Y up.
---@return vector
function movement.turn(rotation, look)
    local pitch = math.max(-STEEPEST_PITCH, math.min(STEEPEST_PITCH, rotation.x + look.y))
    return vector.create(pitch, wrap(rotation.y - look.x), 0)
end

---Returns the direction of a view.
---@param rotation vector Pitch and yaw.
---@return vector
function movement.facing(rotation)
    local level = math.cos(rotation.x)
    return vector.create(-math.sin(rotation.y) * level, math.sin(rotation.x), -math.cos(rotation.y) * level)
end

---Returns the view that has a direction.
---@param direction vector Of any length.
---@return vector
function movement.rotation_of(direction)
    local level = math.sqrt(direction.x * direction.x + direction.z * direction.z)
    return vector.create(math.atan2(direction.y, level), math.atan2(-direction.x, -direction.z), 0)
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
function movement.plan(state, input, dt)
    local gait, velocity, rotation, stance = state.gait, state.velocity, state.rotation, state.stance
    local move = approach(ZERO, input.move or ZERO, 1) * (gait.speed_factor or 1)
    local sin, cos = math.sin(rotation.y), math.cos(rotation.y)
    local wish = vector.create(move.x * cos - move.y * sin, 0, -move.x * sin - move.y * cos)

    if stance == "fly" then
        local lift = (input.jump and 1 or 0) - (input.crouch and 1 or 0)
        local way = movement.facing(rotation) * move.y + vector.create(cos * move.x, lift, -sin * move.x)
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

---Crouches or stands up where there is room, with the feet in place. Returns the solid that it then has.
---@param state MoveState
---@param wants boolean
---@return Shape
local function stoop(state, wants)
    local tall, low = state.shape, state.gait.crouch_height
    if not (low and tall.height) then return tall end
    local drop = UP * (tall.height - low) / 2
    if wants and not state.is_crouched then
        state.is_crouched, state.position = true, state.position - drop
    elseif state.is_crouched and not wants then
        local slim = { shape = tall.shape, radius = (tall.radius or 0.5) - 0.02, height = tall.height - 0.04 }
        if #physics.overlap(slim, state.position + drop, { ignore = state.entity }) == 0 then
            state.is_crouched, state.position = false, state.position + drop
        end
    end
    return state.is_crouched and { shape = tall.shape, radius = tall.radius, height = low } or tall
end

---Returns the state `dt` seconds later. It changes neither its arguments nor the world.
---@param state MoveState
---@param input MoveInput
---@param dt number
---@return MoveState
function movement.step(state, input, dt)
    local after = table.clone(state)
    after.rotation = movement.turn(state.rotation, input.look or ZERO)
    local solid = stoop(after, input.crouch == true and state.stance ~= "swim" and state.stance ~= "fly")
    local velocity, stance, airborne = movement.plan(after, input, dt)
    local motion = velocity * dt
    local position, grounded = physics.slide(solid, after.position, motion, { ignore = state.entity })

    -- A ceiling ends a rise, and a crevice a fall.
    local is_blocked = math.abs(velocity.y) > 1 and (position.y - after.position.y) / motion.y < 0.1
    after.velocity = vector.create(velocity.x, (grounded or is_blocked) and 0 or velocity.y, velocity.z)
    after.position, after.grounded, after.stance, after.airborne = position, grounded, stance, airborne
    return after
end

return movement
