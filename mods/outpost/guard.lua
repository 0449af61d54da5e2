-- A guard's mind: idle, alert, chase and dead.

local particles = require("@std/particles")
local terrain = require("./terrain")
require("./guard_body")

local yard = assert(data.get("outpost_layout")).yard

---@param entity Entity?
---@return boolean
local function is_prey(entity)
    return entity ~= nil and entity.alive and entity:is_a("hero") and entity.state == "active"
end

---@param point vector
---@return boolean
local function is_in_yard(point) return math.max(math.abs(point.x), math.abs(point.z)) < yard.reach end

---Returns the gate on the shortest way between two points, if the walls lie between them.
---@param from vector
---@param to vector
---@return vector?
local function gate_between(from, to)
    if is_in_yard(from) == is_in_yard(to) then return nil end
    local best, shortest = nil, math.huge
    for _, gate in ipairs(yard.gates) do
        -- A little beyond the gate, so that it walks through.
        local point = vector.create(gate.x, 0, gate.z) * (is_in_yard(from) and 1.05 or 0.95)
        local length = vector.magnitude(point - from) + vector.magnitude(to - point)
        if length < shortest then
            best, shortest = point, length
        end
    end
    return best
end

---@type State
local idle = {
    update_interval = 0.2,
    on_update = function(self)
        local goal = self.route[1]
        local toward = (goal - self.position) * vector.create(1, 0, 1)
        if vector.magnitude(toward) > 0.6 then
            self:steer(goal, self.patrol_speed, 0)
        else
            self:steer(self.position + self.forward, 0, 0)
            table.insert(self.route, table.remove(self.route, 1))
        end
        self:send("alarm", self:look_around())
    end,
    on_alarm = function(self, intruder)
        if is_prey(intruder) then
            self.target = intruder
            self:goto_state("alert")
        end
    end,
}

---@type State
local alert = {
    run = function(self)
        self:steer(self.target.position, 0, 0)
        task.wait(self.reaction_time)
        for _, other in ipairs(world.near(self.position, self.shout, "guard")) do
            other:send("alarm", self.target)
        end
        self:goto_state("chase")
    end,
}

---@type State
local chase = {
    update_interval = 0.1,
    on_enter = function(self)
        self.last_seen, self.sees_target = game.time, false
    end,
    on_update = function(self)
        local target = self.target
        if not is_prey(target) or game.time - self.last_seen > self.patience then
            self:goto_state("idle")
            return
        end
        self.sees_target = self:can_see(target)
        if self.sees_target then self.last_seen = game.time end
        local gate = not self.sees_target and gate_between(self.position, target.position)
        if gate then
            self:steer(gate, self.chase_speed, 0)
            return
        end
        -- It closes in, then circles. The sidestep also works it along a wall.
        local is_near = self.sees_target and vector.magnitude(target.position - self.position) < self.preferred_range
        self:steer(target.position, is_near and 0 or self.chase_speed, self.side * self.chase_speed * 0.4)
    end,
    run = function(self)
        while true do
            self.side = math.random() < 0.5 and -1 or 1
            task.wait(self.fire_interval * (0.5 + math.random()))
            for _ = 1, self.burst do
                if self.sees_target then
                    self:shoot(self.target)
                    task.wait(self.burst_interval)
                end
            end
        end
    end,
}

---@type State
local dead = {
    on_enter = function(self)
        self.is_loose = true
        self:play("slump", { hold = true })
        self:show_slot("jet", false)
        self:set_slot("smoke", { emitter = particles.smoke })
        sound.play("sounds/explosion.ogg", { entity = self, volume = 0.4, pitch = 1.8 })
        self:set_body({ kind = "dynamic", size = vector.create(0.8, 1.7, 0.55), mass = 40 })
        self.angular_velocity = vector.cross(self.forward, vector.create(0, 3, 0))
        if math.random() < self.drop_chance then
            world.spawn("medkit", { position = terrain.ground(self.position.x, self.position.z, 0.6) })
        end
    end,
    on_hit = function() end,
    run = function(self)
        task.wait(self.corpse_time)
        self:destroy()
    end,
}

world.class("guard", {
    components = { "guard_body" },
    update_phase = "ai",
    properties = data.get("outpost_guard"),
    replicate = { "health", "max_health" },
    states = { idle = idle, alert = alert, chase = chase, dead = dead },
    initial_state = "idle",

    on_spawn = function(self)
        self.health = self.health or self.max_health
        self.route = self.route or { self.position + self.forward * (self.beat or 0), self.position }
    end,

    on_hit = function(self, damage, attacker)
        if attacker and attacker.alive and attacker:is_a("guard") then return false end
        self.health = math.max(0, self.health - damage)
        if self.health > 0 then
            self:send("alarm", attacker)
        else
            self:goto_state("dead")
            events.emit("outpost:guard_killed", self, attacker)
        end
        return true
    end,
})
