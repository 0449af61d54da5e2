-- One tick of a character: from its `intent` and `aim` to its velocity, stance and rotation.

local figure = require("./figure")
local interaction = require("@std/interaction")
local movement = require("@std/movement")

local motor = {}

local ZERO, UP = vector.create(0, 0, 0), vector.create(0, 1, 0)
local STANDARD_GRAVITY = 9.81
-- Ticks between two updates of the pose, and between two looks at the water while at rest.
local POSE_INTERVAL, DOZE = 6, 60
-- Metres from the top of the head.
local BROW = 0.15

---A character's working state, which is also a MoveState.
---@param self Entity
---@return table
function motor.new(self)
    return {
        gait = self,
        entity = self,
        shape = { height = self.height, radius = self.radius },
        stance = "stand",
        is_crouched = false,
        airborne = 0,
        fall_speed = 0,
        turning = 0,
        twist = 0,
        stride = 0,
        steps = 0,
        dozing = 0,
        until_pose = self.id % POSE_INTERVAL + 1,
        is_using = false,
        lacks = {},
    }
end

---@param self Entity
---@param stance Stance
function motor.set_stance(self, stance)
    local state, old = self.motor, self.stance
    if stance == old then return end
    self.stance, state.stance, state.until_pose, state.dozing, state.bent = stance, stance, 1, 0, false
    if stance == "swim" then figure.sound(self, "splash") end
    self:send("stance", stance, old)
end

---Crouches, or stands up if there is room.
---@param self Entity
---@param is_low boolean
function motor.crouch(self, is_low)
    local state, height = self.motor, is_low and self.crouch_height or self.height
    if is_low == state.is_crouched or not self:set_height(height) then return end
    state.is_crouched, self.eye_height = is_low, height / 2 - BROW
    self.half_height = height / 2
    figure.place_hips(self, 1 / 60)
end

---@param self Entity
---@param speed number
local function land(self, speed)
    figure.sound(self, "land", math.min(1, speed / 10))
    self:send("land", speed)
    if self.player then self.player:send("std:land", speed) end
    if self.step_noise > 0 then events.emit("noise", self.position, speed * self.step_noise, self, "step") end
    local height = speed * speed / (2 * self.gravity)
    if height > self.safe_fall and self.fall_damage > 0 then
        self:send("damage", { amount = (height - self.safe_fall) * self.fall_damage, kind = "fall" })
    end
end

---The body follows the aim once they are far enough apart, and then goes all the way.
---@param self Entity
---@param state table
---@param yaw number
---@param is_moving boolean
---@param dt number
local function turn(self, state, yaw, is_moving, dt)
    local gap = figure.wrap(yaw - self.rotation.y)
    local size = math.abs(gap)
    if state.turning == 0 and size <= (is_moving and self.turn_angle_moving or self.turn_angle) then return end
    local left = math.max(0, size - self.turn_speed * math.max(1, size) * dt)
    state.turning = left > 0 and math.sign(gap) or 0
    self.rotation = vector.create(0, figure.wrap(yaw - left * math.sign(gap)), 0)
end

---A locked character stays as it is, such as behind its cover between turns.
---@param self Entity
---@param state table
---@param intent Intent
---@return boolean
local function wants_crouch(self, state, intent)
    if self.locked then return state.is_crouched end
    return intent.crouch and true or false
end

---@param self Entity
---@param state table
---@param intent Intent
---@param dt number
local function walk(self, state, intent, dt)
    local was, aim = state.stance, self.aim
    local wants_low = wants_crouch(self, state, intent) and was ~= "swim" and was ~= "fly"
    if wants_low ~= state.is_crouched then motor.crouch(self, wants_low) end
    -- What `move_toward` asked for keeps its way in the world while the aim turns.
    if intent.move == state.toward and aim.y ~= state.toward_yaw then self:move_toward(state.way, state.share) end

    local position, grounded, before = self.position, self.grounded, self.velocity
    state.position, state.velocity, state.rotation, state.grounded = position, before, aim, grounded
    state.water_level = physics.water_level(position)
    local velocity, stance, airborne = movement.plan(state, intent, dt)
    local fall_speed = state.fall_speed
    state.airborne, state.fall_speed = airborne, stance == "air" and -velocity.y or 0

    -- Physics will add the world's gravity. The character's own is in proportion to that.
    if grounded and velocity.y <= 0 and stance ~= "fly" and stance ~= "swim" then
        velocity = vector.create(velocity.x, 0, velocity.z)
    else
        local gravity = physics.gravity.y
        local is_falling = stance ~= "fly" and stance ~= "swim" and velocity.y < before.y
        local spared = is_falling and self.gravity * (1 + gravity / STANDARD_GRAVITY) or 0
        velocity = velocity + UP * ((spared - gravity) * dt)
    end
    if velocity ~= before then self.velocity = velocity end
    turn(self, state, aim.y, velocity.x ~= 0 or velocity.z ~= 0, dt)

    if grounded and stance == "air" and intent.jump then figure.sound(self, "jump", 0.6) end
    if stance ~= was then motor.set_stance(self, stance) end
    if grounded and fall_speed > 3 and stance ~= "swim" then land(self, fall_speed) end
end

---@param self Entity
---@param dt number
function motor.update(self, dt)
    local state, intent = self.motor, self.intent
    if state.dozing > 0 then
        state.dozing = state.dozing - 1
        local is_idle = intent.move == ZERO and not (intent.jump or intent.use)
        if is_idle and self.aim == state.rotation and wants_crouch(self, state, intent) == state.is_crouched then
            if self.velocity == ZERO then return end
        end
        state.dozing = 0
    end
    if state.is_down then
        if self.grounded then self.velocity = ZERO end
        return
    end

    local is_using = intent.use and true or false
    if is_using ~= state.is_using then
        state.is_using = is_using
        if is_using then interaction.use(self) end
        if not self.alive then return end
    end
    if state.stance ~= "seated" and not self.awaits_ground then walk(self, state, self.intent, dt) end
    if state.is_down or not self.alive then return end

    state.until_pose = state.until_pose - 1
    if state.until_pose > 0 then return end
    state.until_pose = POSE_INTERVAL
    figure.update(self, POSE_INTERVAL * dt)
    if state.grounded and state.turning == 0 and not is_using and self.velocity == ZERO then
        state.dozing, state.until_pose = DOZE, 1
    end
end

return motor
