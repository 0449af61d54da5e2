-- One tick of a character: from its `intent` and `aim` to its velocity, stance and rotation.

local figure = require("./figure")
local interaction = require("@std/interaction")
local moves = require("./moves")

local motor = {}

local ZERO = vector.create(0, 0, 0)
-- Ticks between two updates of the pose, and between two looks at the water while at rest.
local POSE_INTERVAL, DOZE = 6, 60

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
    if moves.crouch(self, self.motor, is_low) then figure.place_hips(self, 1 / 60) end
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

    local stance, falling = moves.walk(self, state, intent, dt)
    local grounded, fall_speed = state.grounded, state.fall_speed
    state.fall_speed = falling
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
        -- A wave may lift one who wades, and a client that predicts sees that at once.
        if self.player and state.water_level and state.water_level > state.position.y then return end
        state.dozing, state.until_pose = DOZE, 1
    end
end

return motor
