-- First-person walking, as a pure function: `local movement = require("@std/movement")`.
-- Give the entity a `character` body with `manual = true`, call `step` each tick, and copy the result to the entity.

---@class Gait
---@field walk_speed number Metres a second.
---@field sprint_speed number Metres a second.
---@field jump_speed number Metres a second, upward.
---@field gravity number Metres a second, each second, downward.
---@field ground_acceleration number Metres a second, each second.
---@field air_acceleration number Metres a second, each second.

---@class MoveState
---@field shape Shape The walker's solid; its `body` will do.
---@field gait Gait
---@field entity Entity? The walker, which must not block itself.
---@field position vector
---@field velocity vector
---@field rotation vector Pitch and yaw of the view.
---@field grounded boolean?

---@class MoveInput
---@field move vector? X to the right and Y forward, at most 1 long.
---@field look vector? Radians to turn in this step, X to the right and Y up.
---@field sprint boolean?
---@field jump boolean?

local movement = {}

local ZERO = vector.create(0, 0, 0)
-- Short of straight up, where a camera cannot tell left from right.
local STEEPEST_PITCH = 1.5

---@param from vector
---@param to vector
---@param most number
---@return vector
local function approach(from, to, most)
    local gap = vector.magnitude(to - from)
    return gap <= most and to or from + (to - from) * (most / gap)
end

---@param rotation vector
---@param look vector
---@return vector
local function turn(rotation, look)
    local pitch = math.max(-STEEPEST_PITCH, math.min(STEEPEST_PITCH, rotation.x + look.y))
    return vector.create(pitch, (rotation.y - look.x + math.pi) % (2 * math.pi) - math.pi, 0)
end

---Returns the direction of a view.
---@param rotation vector Pitch and yaw.
---@return vector
function movement.facing(rotation)
    local level = math.cos(rotation.x)
    return vector.create(-math.sin(rotation.y) * level, math.sin(rotation.x), -math.cos(rotation.y) * level)
end

---Returns the state `dt` seconds later. It changes neither its arguments nor the world.
---@param state MoveState
---@param input MoveInput
---@param dt number
---@return MoveState
function movement.step(state, input, dt)
    local gait, rotation = state.gait, turn(state.rotation, input.look or ZERO)
    local move = approach(ZERO, input.move or ZERO, 1)
    local sin, cos = math.sin(rotation.y), math.cos(rotation.y)
    local wish = vector.create(move.x * cos - move.y * sin, 0, -move.x * sin - move.y * cos)

    local level = approach(
        vector.create(state.velocity.x, 0, state.velocity.z),
        wish * (input.sprint and gait.sprint_speed or gait.walk_speed),
        (state.grounded and gait.ground_acceleration or gait.air_acceleration) * dt
    )
    local rise = state.grounded and input.jump and gait.jump_speed or state.velocity.y - gait.gravity * dt
    local motion = vector.create(level.x, rise, level.z) * dt
    local position, grounded = physics.slide(state.shape, state.position, motion, { ignore = state.entity })

    -- A ceiling ends a rise, and a crevice a fall.
    local is_blocked = motion.y ~= 0 and (position.y - state.position.y) / motion.y < 0.1 and math.abs(rise) > 1
    return {
        shape = state.shape,
        gait = gait,
        entity = state.entity,
        position = position,
        velocity = vector.create(level.x, (grounded or is_blocked) and 0 or rise, level.z),
        rotation = rotation,
        grounded = grounded,
    }
end

return movement
