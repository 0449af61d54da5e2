-- Crates, barrels, medkits and the mission's zones.

local combat = require("./combat")
local shapes = require("./shapes")
local box, cylinder, glowing = shapes.box, shapes.cylinder, shapes.glowing

local zone_radius = assert(data.get("outpost_mission")).zone_radius

world.class("crate", {
    lift = 0.5,
    is_loose = true,
    properties = data.get("outpost_crate"),
    body = { kind = "dynamic", mass = 20, friction = 0.8 },
    model = {
        parts = {
            box("#b9854a", 0.96, 0.96, 0.96, 0, 0, 0),
            box("#7a5430", 1, 0.14, 1, 0, 0.43, 0),
            box("#7a5430", 1, 0.14, 1, 0, -0.43, 0),
            box("#7a5430", 0.14, 0.98, 0.99, 0, 0, 0),
        },
    },
    on_collision = function(self, other)
        if other.alive and other:is_a("hero") then
            -- Off centre, so that it tips rather than slides.
            self:apply_impulse(other.velocity * self.kick, self.position + vector.create(0, 1, 0))
        end
    end,
})

world.class("barrel", {
    lift = 0.6,
    is_loose = true,
    properties = data.get("outpost_barrel"),
    body = { kind = "dynamic", shape = "cylinder", radius = 0.42, height = 1.2, mass = 60 },
    model = {
        parts = { cylinder("#d2331f", 0.42, 1.2, 0, 0, 0), glowing(cylinder("#ffc845", 0.43, 0.14, 0, 0.15, 0)) },
    },
    on_hit = function(self, damage, attacker)
        if self.health > 0 and damage >= self.health then self:after(self.fuse, self.explode, self, attacker) end
        self.health = self.health - damage
        return true
    end,
    explode = function(self, attacker)
        local center, blast = self.position, self.blast
        self:destroy()
        combat.explode(center, blast, attacker)
    end,
})

world.class("medkit", {
    lift = 0.6,
    properties = data.get("outpost_medkit"),
    body = { kind = "trigger", shape = "sphere", radius = 1 },
    model = {
        parts = {
            box("#f2f2ee", 0.55, 0.42, 0.2, 0, 0, 0),
            glowing(box("#3ce07a", 0.32, 0.1, 0.22, 0, 0, 0)),
            glowing(box("#3ce07a", 0.1, 0.32, 0.22, 0, 0, 0)),
        },
    },
    on_update = function(self) self.rotation = vector.create(0, game.time * 2 % (2 * math.pi), 0) end,
    on_trigger_enter = function(self, other)
        if other.alive and other:send("heal", self.healing) then self:destroy() end
    end,
})

-- A trigger that knows which heroes are within it.
world.class("zone", {
    lift = 2,
    properties = { heroes = {}, radius = zone_radius },
    replicate = { "radius" },
    body = { kind = "trigger", shape = "cylinder", radius = zone_radius, height = 6 },
    on_trigger_enter = function(self, other)
        if other.alive and other:is_a("hero") then
            self.heroes[other] = true
            events.emit("outpost:zone_entered", self, other)
        end
    end,
    on_trigger_leave = function(self, other) self.heroes[other] = nil end,
    is_held = function(self) return next(self.heroes) ~= nil end,
})
