-- The arithmetic of a character's tick. The motor uses it, and so does a client that predicts its own character.

local plan = require("../movement/plan")
local wrap = require("@std/axes").wrap

local moves = {
    -- Metres from the eyes to the top of the head.
    BROW = 0.15,
}

local UP = vector.create(0, 1, 0)
local STANDARD_GRAVITY = 9.81

---Crouches, or stands up if there is room. Returns whether it did.
---@param self Entity
---@param state table Has `is_crouched`.
---@param is_low boolean
---@return boolean
function moves.crouch(self, state, is_low)
    local height = is_low and self.crouch_height or self.height
    if is_low == state.is_crouched or not self:set_height(height) then return false end
    state.is_crouched, self.eye_height, self.half_height = is_low, height / 2 - moves.BROW, height / 2
    return true
end

---Returns the velocity to hand to physics, which will add the world's gravity. A character's own is in proportion.
---@param state MoveState
---@param planned vector From `plan`.
---@param stance Stance From the same.
---@param dt number
---@return vector
local function for_physics(state, planned, stance, dt)
    local has_weight = stance ~= "fly" and stance ~= "swim"
    if state.grounded and planned.y <= 0 and has_weight then return vector.create(planned.x, 0, planned.z) end
    local gravity = physics.gravity.y
    local spared = has_weight and planned.y < state.velocity.y and state.gait.gravity * (1 + gravity / STANDARD_GRAVITY)
    return planned + UP * (((spared or 0) - gravity) * dt)
end

---Brings `state` up to date with the character, and sets the character's velocity and rotation for this tick.
---@param self Entity
---@param state table A MoveState, with `turning`.
---@param intent MoveInput
---@param dt number
---@return Stance stance
---@return number fall_speed
function moves.walk(self, state, intent, dt)
    local position, before, aim = self.position, self.velocity, self.aim
    state.position, state.velocity, state.rotation, state.grounded = position, before, aim, self.grounded
    state.water_level = physics.water_level(position)
    local planned, stance, airborne = plan(state, intent, dt)
    local velocity = for_physics(state, planned, stance, dt)
    state.airborne = airborne
    if velocity ~= before then self.velocity = velocity end

    -- The body follows the aim once they are far enough apart, and then goes all the way.
    local gap = wrap(aim.y - self.rotation.y)
    local size, is_moving = math.abs(gap), velocity.x ~= 0 or velocity.z ~= 0
    if state.turning ~= 0 or size > (is_moving and self.turn_angle_moving or self.turn_angle) then
        local left = math.max(0, size - self.turn_speed * math.max(1, size) * dt)
        state.turning = left > 0 and math.sign(gap) or 0
        self.rotation = vector.create(0, wrap(aim.y - left * math.sign(gap)), 0)
    end
    return stance, stance == "air" and -planned.y or 0
end

return moves
