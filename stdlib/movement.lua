-- Walking, swimming and flying, as pure functions: `local movement = require("@std/movement")`.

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
---@field weapon_pace number? A second such factor, which is `armed`'s own.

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

local plan = require("./movement/plan")
local wrap = require("@std/axes").wrap

local movement = {}

local ZERO, UP = vector.create(0, 0, 0), vector.create(0, 1, 0)
-- Short of straight up, where a camera cannot tell left from right.
local STEEPEST_PITCH = 1.5

---Returns a view, turned.
---@param rotation vector Pitch and yaw.
---@param look vector Radians, X to the right and Y up.
---@return vector
function movement.turn(rotation, look)
    local pitch = math.max(-STEEPEST_PITCH, math.min(STEEPEST_PITCH, rotation.x + look.y))
    return vector.create(pitch, wrap(rotation.y - look.x), 0)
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
    local velocity, stance, airborne = plan(after, input, dt)
    local motion = velocity * dt
    local position, grounded = physics.slide(solid, after.position, motion, { ignore = state.entity })

    -- A ceiling ends a rise, and a crevice a fall.
    local is_blocked = math.abs(velocity.y) > 1 and (position.y - after.position.y) / motion.y < 0.1
    after.velocity = vector.create(velocity.x, (grounded or is_blocked) and 0 or velocity.y, velocity.z)
    after.position, after.grounded, after.stance, after.airborne = position, grounded, stance, airborne
    return after
end

return movement
