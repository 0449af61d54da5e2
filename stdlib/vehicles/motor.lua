-- The class `vehicle`: what a car and a boat share. A subclass gives `control(move, handbrake, dt)`, which is called
-- each tick while there is a driver, and `park()`.

require("./seats")
require("@std/life")
local blast = require("@std/blast")
local fire = require("@std/fire")
local particles = require("@std/particles")

local v = vector.create
---Metres a second above which it hurts people, and above which a crash hurts the vehicle and what it hits.
local RUN_OVER, CRASH = 3.5, 7
---The share of its health under which it smokes.
local SMOKING = 0.4
local PERSON = { shape = "capsule", radius = 0.35, height = 1.7 }
local SMOKE = particles.with(particles.smoke, { life = 2.5, rate = 10, scale = 0.7 })

---@param self Entity
---@param is_on boolean
local function switch_engine(self, is_on)
    if self.engine_voice then self.engine_voice:stop(0.4) end
    self.engine_voice = nil
    if is_on and self.engine_sound ~= "" then
        self.engine_voice =
            sound.play(self.engine_sound, { entity = self, loop = true, fade = 0.3, range = 90, pitch = 0.7 })
    end
    if not (is_on or self:get_slot("headlights")) then return end
    if not self:get_slot("headlights") then
        self:set_slot("headlights", {
            light = { color = "#fff2d0", radius = 45, intensity = 3, cone = 0.6, halo = 1, night_only = true },
            offset = v(0, self.hull_size.y * 0.4, -self.hull_size.z / 2 - 0.1),
            rotation = v(-0.08, 0, 0),
        })
    end
    self:show_slot("headlights", is_on)
end

---@param self Entity
---@param throttle number
local function make_noise(self, throttle)
    local share = math.min(math.abs(self.speed) / self.top_speed, 1)
    if self.engine_voice then
        -- The pitch climbs through each gear, and drops into the next.
        local revs = share * self.gears * 0.999 % 1
        self.engine_voice:change({
            pitch = 0.7 + share * 0.5 + revs * 0.6 + throttle * 0.15,
            volume = 0.6 + throttle * 0.4,
        })
    end
    if (game.tick + self.id) % 60 < 4 then
        events.emit("noise", self.position, self.noise_radius * (0.4 + share * 0.6), self.driver, "engine")
    end
end

---Hurts someone who is in its way, and throws them out of it if they live.
---@param self Entity
---@param victim Entity
local function run_over(self, victim)
    local velocity, apart = self.velocity * v(1, 0, 1), victim.position - self.position
    local speed = vector.magnitude(velocity)
    if speed < 1 or vector.dot(velocity, apart) <= 0 or apart.y > self.hull_size.y / 2 + 0.7 then return end
    local way = velocity / speed
    if speed > RUN_OVER and (victim.run_over_at or -1) < game.time - 0.7 then
        victim.run_over_at, self.velocity = game.time, self.velocity * 0.93
        victim:send("damage", {
            amount = (speed - RUN_OVER) * self.ram_damage,
            kind = "ram",
            attacker = self.driver,
            point = victim.position,
            direction = way,
            impulse = (way + v(0, 0.4, 0)) * math.min(speed * 50, 900),
        })
    end
    if not (victim.alive and self.alive) or victim.dead then return end
    local right = v(-way.z, 0, way.x)
    local across = vector.dot(apart, right)
    local aside, gap = across >= 0 and right or -right, math.max(self.hull_size.x / 2 + 0.5 - math.abs(across), 0)
    victim.position = physics.slide(PERSON, victim.position, aside * gap, { ignore = { self, victim } })
    victim.velocity = velocity * 0.5 + (aside + v(0, 0.8, 0)) * math.min(speed * 0.5, 4)
end

---@param self Entity
---@param other Entity
---@param contact Contact
local function crash(self, other, contact)
    local before = self.last_velocity or self.velocity
    local speed = -vector.dot(before, contact.normal)
    if speed < CRASH then return end
    local hit = { amount = speed * self.ram_damage, kind = "ram", attacker = self.driver, point = contact.point }
    hit.direction = -contact.normal
    other:send("damage", hit)
    if not self.alive then return end
    -- What gives way does not stop it.
    local has_given = not other.alive or other.felled
    if has_given then
        self.velocity, self.angular_velocity = before * 0.7, self.angular_velocity * 0.2
    end
    local is_landing = math.abs(contact.normal.y) > 0.6
    effects.burst(is_landing and particles.dust or particles.sparks, contact.point, { direction = contact.normal })
    if self.crash_sound ~= "" then sound.play(self.crash_sound, { position = contact.point, range = 80 }) end
    local share = (is_landing or has_given) and 0.2 or 1
    self:send("damage", { amount = (speed - CRASH) * self.crash_damage * share, kind = "crash", point = contact.point })
end

---@param self Entity
---@param attacker? Entity
local function explode(self, attacker)
    self:eject_all()
    fire.char(self)
    self.velocity = self.velocity + v(0, 6, 0)
    self.angular_velocity = self.angular_velocity + self.forward * (math.random() * 3 - 1.5)
    attacker = attacker and attacker.alive and attacker or nil
    events.emit("vehicle_exploded", self, attacker)
    if self.blast_radius <= 0 then return end
    blast(
        self.position,
        { radius = self.blast_radius, damage = self.blast_damage, attacker = attacker, ignites = true }
    )
end

---@param self Entity
local function show_wear(self)
    local is_smoking = self.health < self.max_health * SMOKING and not self.dead
    if is_smoking and not self:get_slot("smoke") then
        self:set_slot("smoke", { emitter = SMOKE, offset = self.engine_offset })
    end
    if self:get_slot("smoke") then self:show_slot("smoke", is_smoking) end
end

world.class("vehicle", {
    components = { "life", "seats" },
    tags = { "vehicle" },
    properties = {
        max_health = 500,
        remains = "keep",
        corpse_time = 0,
        speed = 0,
        top_speed = 25,
        gears = 1,
        noise_radius = 70,
        ram_damage = 14,
        crash_damage = 5,
        fuse = 4,
        blast_radius = 7,
        blast_damage = 160,
        engine_sound = "",
        crash_sound = "",
        engine_offset = vector.zero,
        marker = "vehicle",
    },
    -- selene: allow(mixed_table)
    replicate = { "marker", speed = { type = "number", step = 0.1 } },

    fire_box = function(self) return v(0, self.hull_size.y / 2, 0), self.hull_size * 0.75 end,
    control = function() end,
    park = function() end,

    ---Shows or hides an emitter, whose slot is made when it is first wanted.
    show_trail = function(self, name, is_shown, slot)
        self.trails = self.trails or {}
        if (self.trails[name] or false) == is_shown then return end
        if self.trails[name] == nil and not self:get_slot(name) then self:set_slot(name, slot) end
        self.trails[name] = is_shown
        self:show_slot(name, is_shown)
    end,

    initial_state = "parked",
    states = {
        parked = {
            on_enter = function(self)
                self.speed, self.last_velocity = 0, nil
                switch_engine(self, false)
                for name in pairs(self.trails or {}) do
                    self:show_trail(name, false)
                end
                self:park()
            end,
        },
        driven = {
            on_enter = function(self) switch_engine(self, true) end,
            on_update = function(self, dt)
                local driver = self.driver
                if not driver.alive then return self:leave(driver) end
                if self.awaits_ground then return end
                local intent, velocity = driver.intent, self.velocity
                local move = vector.clamp(intent and intent.move or vector.zero, -vector.one, vector.one)
                self.speed, self.last_velocity = vector.dot(velocity, self.forward), velocity
                self:control(move, intent ~= nil and intent.jump == true, dt)
                if (game.tick + self.id) % 4 == 0 then make_noise(self, math.abs(move.y)) end
            end,
        },
    },

    on_driver_changed = function(self, driver) self:goto_state(driver and not self.dead and "driven" or "parked") end,
    on_collision = function(self, other, contact)
        if other.stance then return run_over(self, other) end
        crash(self, other, contact)
    end,
    on_hurt = show_wear,
    wrap = {
        -- An `on_heal` of its own would hide what life's returns.
        on_heal = function(inner, self, amount)
            local gained = inner(self, amount)
            if self.alive then show_wear(self) end
            return gained
        end,
    },
    on_die = function(self, hit)
        self.use_label, self.marker, self.doors_locked = nil, nil, nil
        self:goto_state("parked")
        show_wear(self)
        fire.set_alight(self, self.fuse + 20, hit.attacker, 8)
        events.emit("danger", self.position, self.blast_radius, self.fuse, hit.attacker)
        for _, rider in pairs(self.occupants) do
            if rider.alive and rider.player then rider.player:send("std:notice", "Get out! It is going to blow!") end
        end
        self:after(self.fuse, explode, self, hit.attacker)
    end,
})
