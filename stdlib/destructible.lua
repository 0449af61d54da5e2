-- Things that break or blow up: `require("@std/destructible")`.

local blast = require("@std/blast")
local limiter = require("@std/limiter")
local particles = require("@std/particles")
require("@std/life")

local v = vector.create
local UP = v(0, 1, 0)
local SPLINTERS = 10

local pieces = limiter.new("broken_pieces", { count = 100, age = 12 })

---@param self Entity
local function splinter(self)
    local model = { size = v(0.35, 0.04, 0.12), color = self.splinter_color }
    for index = 1, SPLINTERS do
        local way = v(math.cos(index * 2.4), index / SPLINTERS, math.sin(index * 2.4))
        local flight = { velocity = way * (2 + self.blast_radius) + UP * 2, gravity = 9.8, spin = way * 9 }
        effects.model(model, self.position + way * 0.3, flight)
    end
    effects.burst(particles.dust, self.position, { scale = 2 })
end

---@param self Entity
---@param attacker Entity?
local function come_apart(self, attacker)
    local center = self.position
    local options = self.blast_radius > 0
        and {
            radius = self.blast_radius,
            damage = self.blast_damage,
            impulse = self.blast_impulse,
            ignites = self.ignites,
            sound = self.break_sound,
            attacker = attacker,
        }
    if self.break_sound and not options then sound.play(self.break_sound, { position = center }) end
    if self.loot then events.emit("std:loot_dropped", center, self.loot) end
    self:broadcast("destroyed")
    if not self.alive then return end
    if #self:part_names() > 1 then
        for _, piece in ipairs(self:shatter({ speed = 2 })) do
            pieces:add(piece)
        end
    else
        splinter(self)
        self:destroy()
    end
    if options then blast(center, options) end
end

-- With `life`: at its death it breaks, and with a `blast_radius` it explodes.
world.component("destructible", {
    properties = {
        blast_radius = 0,
        blast_damage = 130,
        blast_impulse = 700,
        ignites = false,
        fuse = 0,
        splinter_color = "#8a6a40",
    },
    -- Never in the same tick, so that a row of barrels goes off one by one.
    on_die = function(self, hit) self:after(self.fuse, come_apart, self, hit and hit.attacker) end,
})

local function hoop(y)
    return { shape = "cylinder", radius = 0.335, height = 0.04, offset = v(0, y, 0), color = "#6c2018" }
end

world.class("barrel", {
    components = { "life", "destructible" },
    properties = { max_health = 30, blast_radius = 6, ignites = true, fuse = 0.15, splinter_color = "#6c2018" },
    body = { kind = "dynamic", shape = "cylinder", radius = 0.32, height = 0.95, mass = 60 },
    model = {
        parts = {
            { shape = "cylinder", radius = 0.32, height = 0.95, color = "#c03c28" },
            { shape = "cylinder", radius = 0.325, height = 0.16, color = "#f0c840" },
            hoop(0.3),
            hoop(-0.3),
        },
    },
})

world.class("crate", {
    components = { "life", "destructible" },
    properties = { max_health = 40, impact = "dust" },
    body = { kind = "dynamic", size = v(0.9, 0.9, 0.9), mass = 35 },
    model = {
        color = "#74552f",
        parts = {
            { size = v(0.86, 0.86, 0.86), color = "#a8824c" },
            { size = v(0.9, 0.12, 0.9), offset = v(0, 0.39, 0) },
            { size = v(0.9, 0.12, 0.9), offset = v(0, -0.39, 0) },
            { size = v(0.12, 1, 0.89), rotation = v(0, 0, 0.8) },
            { size = v(0.89, 1, 0.12), rotation = v(0.8, 0, 0) },
        },
    },
})
