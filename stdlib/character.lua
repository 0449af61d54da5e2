-- The component `character`: a body that walks, sprints, crouches, jumps, swims, flies and sits.
-- A player's controls, or AI, steer it by writing its `intent` and `aim`.

local axes = require("@std/axes")
local common = require("@std/common")
local figure = require("./character/figure")
local motor = require("./character/motor")
local moves = require("./character/moves")

---@class Intent: MoveInput
---@field fire boolean?
---@field alt_fire boolean?
---@field reload boolean?
---@field use boolean?

local ZERO, UP = vector.create(0, 0, 0), vector.create(0, 1, 0)
local BUTTONS = { "sprint", "crouch", "jump", "fire", "alt_fire", "reload", "use" }
-- The intent of a locked character: it reads as idle, and drops what is written.
local DEAF = setmetatable({}, { __index = { move = ZERO }, __newindex = function() end })

-- The online characters of all mods, as a set.
local online = common.table("characters")

local Character = {
    body = { kind = "character", shape = "capsule", radius = 0.35, height = 1.8, mass = 80 },
    -- `aim` has no `step`: the player's own camera follows it, and would stutter through a scope.
    replicate = { "aim", "stance", "fighting", "team", "title", "vehicle", "eye_height", "half_height" },
    properties = {
        height = 1.8,
        radius = 0.35,
        crouch_height = 1.3,
        walk_speed = 4.2,
        sprint_speed = 7,
        crouch_speed = 2,
        swim_speed = 2.6,
        fly_speed = 9,
        jump_speed = 5.6,
        speed_factor = 1,
        gravity = 16,
        ground_acceleration = 45,
        air_acceleration = 9,
        safe_fall = 4,
        fall_damage = 12,
        turn_angle = math.rad(66),
        turn_angle_moving = math.rad(25),
        turn_speed = 6,
        step_noise = 1.8,
        fighting = false,
        locked = false,
    },
    clip_speeds = { walk = 1.8, run = 5.5, crouch_walk = 1.4 },
    on_update = motor.update,
}

---Makes what a character works with, once. Another component's `on_spawn` may need it before this one's has run.
---@param self Entity
---@return table
local function prepare(self)
    if self.motor then return self.motor end
    self.motor, self.stance = motor.new(self), "stand"
    self.intent, self.aim = { move = ZERO }, self.aim or self.rotation * vector.create(1, 1, 0)
    self.half_height, self.eye_height = self.height / 2, self.height / 2 - moves.BROW
    self.rotation = vector.create(0, self.aim.y, 0)
    return self.motor
end

---@param self Entity
function Character.on_spawn(self)
    prepare(self)
    online[self] = self.online or nil
    if self.flying then self:set_flying(true) end
end

---@param self Entity
function Character.on_online(self) online[self] = true end

---@param self Entity
function Character.on_offline(self) online[self] = nil end
Character.on_destroy = Character.on_offline

---@param self Entity
---@return vector
function Character.eye(self) return self.position + UP * self.eye_height end

---@param self Entity
---@return vector
function Character.feet(self) return self.position - UP * self.half_height end

---@param self Entity
---@return vector
function Character.aim_direction(self) return axes.forward(self.aim) end

---@param self Entity
---@param point vector
function Character.aim_at(self, point)
    local way = point - self:eye()
    if way ~= ZERO then self.aim = axes.rotation_of(way) end
end

---Turns the body and the aim at once.
---@param self Entity
---@param yaw number
function Character.face(self, yaw)
    self.aim = vector.create(0, axes.wrap(yaw), 0)
    self.rotation = self.aim
end

---Goes that way until told otherwise, wherever it aims meanwhile.
---@param self Entity
---@param direction vector In the world; its length and its Y do not matter.
---@param share number? Of its speed; 1 by default.
function Character.move_toward(self, direction, share)
    local state, yaw = prepare(self), self.aim.y
    local length = math.sqrt(direction.x * direction.x + direction.z * direction.z)
    local way = length > 1e-6 and direction * ((share or 1) / length) or ZERO
    local sin, cos = math.sin(yaw), math.cos(yaw)
    local move = vector.create(way.x * cos - way.z * sin, -way.x * sin - way.z * cos, 0)
    self.intent.move = move
    state.toward, state.toward_yaw, state.way, state.share = move ~= ZERO and move, yaw, direction, share
end

---Lets go of everything that it intends.
---@param self Entity
function Character.halt(self)
    prepare(self).toward = false
    local intent = self.intent
    intent.move = ZERO
    for _, button in ipairs(BUTTONS) do
        intent[button] = false
    end
end

---While it has any reason to be locked, its intent reads as idle and cannot be written.
---@param self Entity
---@param reason string
---@param is_on boolean
function Character.lock(self, reason, is_on)
    local state = prepare(self)
    state.locks = state.locks or {}
    state.locks[reason] = is_on and true or nil
    local is_locked = next(state.locks) ~= nil
    if is_locked == self.locked then return end
    self:halt()
    self.locked = is_locked
    if is_locked then
        state.intent, self.intent = self.intent, DEAF
    else
        state.intent, self.intent = nil, state.intent
    end
end

---@param self Entity
---@param is_on boolean
function Character.set_flying(self, is_on)
    prepare(self)
    self.flying = is_on
    if self.stance ~= "seated" and is_on ~= (self.stance == "fly") then
        motor.set_stance(self, is_on and "fly" or "air")
    end
end

---Rides on another entity, facing as that does.
---@param self Entity
---@param parent Entity
---@param offset vector? Of its centre, along the parent's axes.
function Character.sit(self, parent, offset)
    local state, rotation = prepare(self), parent.rotation
    motor.crouch(self, false)
    self:attach(nil)
    self:teleport(axes.to_world(parent, offset or ZERO))
    self.rotation, self.velocity, self.aim = rotation, ZERO, vector.create(0, rotation.y, 0)
    self:attach(parent)
    state.fall_speed, state.turning, state.grounded, state.toward = 0, 0, false, false
    motor.set_stance(self, "seated")
end

---Gets up from a seat.
---@param self Entity
---@param position vector? Of its centre; where it is by default.
function Character.stand(self, position)
    self:attach(nil)
    if position then self:teleport(position) end
    self.rotation, self.velocity = vector.create(0, self.aim.y, 0), ZERO
    motor.set_stance(self, self.flying and "fly" or "stand")
end

---@param self Entity
local function review_fight(self)
    local state, soonest = self.motor, math.huge
    for reason, ending in pairs(state.reasons) do
        if ending <= game.tick then
            state.reasons[reason] = nil
        else
            soonest = math.min(soonest, ending)
        end
    end
    if state.review then state.review:cancel() end
    state.review_tick = soonest
    state.review = soonest < math.huge and self:after((soonest - game.tick) / 60, review_fight, self) or nil
    local is_fighting = next(state.reasons) ~= nil
    if is_fighting == self.fighting then return end
    self.fighting, state.bent, state.dozing = is_fighting, false, 0
    self:send("fight_mode", is_fighting)
    events.emit("fight_mode", self, is_fighting)
end

---It is in fight mode while it has any reason to be.
---@param self Entity
---@param reason string
---@param is_on boolean
---@param seconds number? After which the reason lapses.
function Character.set_fight_reason(self, reason, is_on, seconds)
    local state = prepare(self)
    state.reasons = state.reasons or {}
    local ending = is_on and not state.is_down and game.tick + math.max(1, math.round((seconds or math.huge) * 60))
    local old = state.reasons[reason]
    state.reasons[reason] = ending or nil
    -- Renewing a reason, as each shot does, needs no new timer.
    if old and ending and ending >= state.review_tick or not (old or ending) then return end
    review_fight(self)
end

---@param self Entity
---@return string[] # In order.
function Character.fight_reasons(self)
    local names = {}
    for reason in pairs(prepare(self).reasons or {}) do
        names[#names + 1] = reason
    end
    return names
end

---@param self Entity
function Character.on_step(self)
    self.motor.hears_clips = true
    figure.footstep(self)
end

---@param self Entity
---@param radians number
function Character.on_recoil(self, radians)
    if self.player then self.player:send("std:recoil", radians) end
end

---@param self Entity
---@param hit Damage
function Character.on_hurt(self, hit)
    if hit.attacker and hit.attacker ~= self then self:set_fight_reason("hurt", true, 5) end
end

---@param self Entity
function Character.on_die(self)
    local state = prepare(self)
    self:lock("dead", true)
    state.is_down, state.dozing, state.reasons = true, 0, {}
    review_fight(self)
    figure.release(self)
end

---@param self Entity
function Character.on_revive(self)
    local state = self.motor
    state.is_down, state.fall_speed, state.until_pose = false, 0, 1
    self:lock("dead", false)
    if not self.parent then self:stand() end
end

world.component("character", Character)

return { online = online }
