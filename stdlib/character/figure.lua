-- What is seen and heard of a character's movement: clips, bones and footsteps. A model may lack any clip or bone.

local wrap = require("@std/axes").wrap

local figure = {}

local LEVEL = vector.create(1, 0, 1)
-- What to play in place of a clip that the model lacks.
local STAND_INS = {
    run = "walk",
    crouch_walk = "walk",
    swim = "walk",
    walk = "idle",
    crouch = "idle",
    air = "idle",
    sit = "idle",
    turn_left = "idle",
    turn_right = "idle",
}
local STILL = { stand = "idle", crouch = "crouch", air = "air", fly = "air", swim = "swim", seated = "sit" }
-- Ticks before what a model lacked is tried again, in case the model has changed.
local PATIENCE = 180
-- Radians by which the legs turn to the way that it goes.
local MOST_TWIST = 1
local EARSHOT = 30

---Calls `play` or `set_bone`, and returns whether the model has that clip or bone.
---@param self Entity
---@param method function
---@param name string
---@param options table
---@return boolean
local function attempt(self, method, name, options)
    local lacks = self.motor.lacks
    if lacks[name] and lacks[name] > game.tick then return false end
    local has = pcall(method, self, name, options)
    lacks[name] = not has and game.tick + PATIENCE or nil
    return has
end

---Plays one of an entity's `sounds`, which is a path or a list to take in turn.
---@param self Entity
---@param name string
---@param volume number?
function figure.sound(self, name, volume)
    local file = self.sounds and self.sounds[name]
    if not file or world.observer_distance(self.position) > EARSHOT then return end
    if type(file) == "table" then file = file[(self.motor and self.motor.steps or self.id) % #file + 1] end
    sound.play(file, { entity = self, range = EARSHOT, volume = volume, pitch_variation = 0.1 })
end

---@param self Entity
function figure.footstep(self)
    local motor, speed = self.motor, vector.magnitude(self.velocity * LEVEL)
    if speed < 0.5 or self.stance ~= "stand" and self.stance ~= "crouch" then return end
    local loudness = speed * (motor.is_crouched and 0.4 or 1)
    motor.stride, motor.steps = 0, motor.steps + 1
    figure.sound(self, "step", math.min(0.7, loudness / 10))
    self:send("footstep")
    if motor.steps % 2 == 0 and self.step_noise > 0 then
        events.emit("noise", self.position, loudness * self.step_noise, self, "step")
    end
end

---@param self Entity
---@param clip string
---@param speed number Negative to play it backward.
local function play(self, clip, speed)
    local motor = self.motor
    if clip == motor.clip and math.abs(speed - motor.clip_speed) < 0.15 then return end
    motor.clip, motor.clip_speed = clip, speed
    local options = { speed = math.abs(speed), reverse = speed < 0, loop = true, fade = 0.2 }
    while clip and not attempt(self, self.play, clip, options) do
        clip = STAND_INS[clip]
    end
end

---Turns the legs by `twist`, and the torso (in a fight) or mostly the head (at ease) to the aim.
---@param self Entity
---@param twist number
---@param fade number
local function bend(self, twist, fade)
    local motor, aim = self.motor, self.aim
    local gap = math.max(-1.3, math.min(1.3, wrap(aim.y - self.rotation.y)))
    local wanted = vector.create(aim.x, gap, twist)
    if motor.bent and vector.magnitude(wanted - motor.bent) < 0.05 then return end
    if twist ~= motor.twist then
        motor.twist = twist
        figure.place_hips(self, fade)
    end
    motor.bent = wanted
    local share = self.stance == "swim" and 0 or self.fighting and 1 or 0.3
    -- The turn that undoes the hips' twist, and then pitches and yaws.
    local sin, cos = math.sin(aim.x * share), math.cos(aim.x * share)
    local rotation = vector.create(
        math.asin(sin * math.cos(twist)),
        gap * share + math.atan2(-math.sin(twist), cos * math.cos(twist)),
        math.atan2(-sin * math.sin(twist), cos)
    )
    attempt(self, self.set_bone, "torso", { rotation = rotation, fade = fade, ease = "linear" })
    if share < 1 or motor.has_turned_head then
        motor.has_turned_head = share < 1
        local rest = vector.create(aim.x * 0.7, gap, 0) * (1 - share)
        attempt(self, self.set_bone, "head", { rotation = rest, fade = fade, ease = "linear" })
    end
end

---A crouching body is shorter, so its centre is lower: this keeps the model's feet on the ground.
---@param self Entity
---@param fade number
function figure.place_hips(self, fade)
    local motor = self.motor
    attempt(self, self.set_bone, "hips", {
        offset = vector.create(0, motor.is_crouched and (self.height - self.crouch_height) / 2 or 0, 0),
        rotation = vector.create(0, motor.twist, 0),
        fade = fade,
        ease = "linear",
    })
end

---Brings the pose up to date.
---@param self Entity
---@param elapsed number Seconds since the last time.
function figure.update(self, elapsed)
    local motor, stance = self.motor, self.stance
    local clip, rate, twist = STILL[stance], 1, 0
    local velocity = self.velocity * LEVEL
    local speed = vector.magnitude(velocity)
    if stance == "swim" then
        rate = 0.5 + speed / 4
    elseif speed > 0.3 and (stance == "stand" or stance == "crouch") then
        local paces = self.clip_speeds
        clip = stance == "crouch" and "crouch_walk" or speed > (paces.walk + paces.run) * 0.42 and "run" or "walk"
        rate = math.min(speed / paces[clip], 2.5)
        twist = wrap(math.atan2(-velocity.x, -velocity.z) - self.rotation.y)
        if math.abs(twist) > 1.95 then
            rate, twist = -rate, wrap(twist + math.pi)
        end
        twist = math.round(math.max(-MOST_TWIST, math.min(MOST_TWIST, twist)) * 5) / 5
        motor.stride = motor.stride + speed * elapsed
        -- Clips with a `step` notify set the pace; failing those, the distance does.
        if motor.stride > (1 + speed * 0.2) * (motor.hears_clips and 3 or 1) then figure.footstep(self) end
    elseif stance == "stand" and motor.turning ~= 0 then
        clip = motor.turning > 0 and "turn_left" or "turn_right"
    end
    play(self, clip, rate)
    bend(self, twist, elapsed * 1.5)
end

---Gives the bones back to the clips, and forgets what was played.
---@param self Entity
function figure.release(self)
    local motor = self.motor
    motor.clip, motor.bent, motor.twist = false, false, 0
    figure.place_hips(self, 0.15)
    attempt(self, self.set_bone, "torso", { fade = 0.15 })
    attempt(self, self.set_bone, "head", { fade = 0.15 })
end

return figure
