-- What flies: arrows, rockets, bombs, grenades and charges. It has no body, and casts a ray along each tick's flight.

local aim = require("./aim")
local axes = require("@std/axes")
local blast = require("@std/blast")
local figure = require("./figure")
local items = require("@std/items")
local show = require("./show")
local strike = require("./strike")

local v = vector.create
local LONGEST_FLIGHT = 20
local STUCK_TIME = 15
local REST_SPEED = 1.2
local CLEARANCE = 0.06
local BALL = { parts = { { shape = "sphere", radius = 0.07, color = "#ffc060", glow = true } } }

---@param self Entity
local function detonate(self)
    local def, center, shooter = items.get(self.item), self.position, self.shooter
    self:destroy()
    if not def or def.blast_radius == 0 then return end
    blast(center, {
        radius = def.blast_radius,
        damage = def.blast_damage * (shooter and shooter.damage_factor or 1),
        impulse = def.blast_impulse,
        attacker = shooter,
        weapon = def.name,
        ignites = def.ignites,
        sound = def.sounds.blast,
        particles = show.particles(def, "blast"),
    })
end

---@param self Entity
---@param hit Hit
local function stick(self, hit)
    self.velocity = vector.zero
    if hit.entity.alive then self:attach(hit.entity) end
    self:goto_state("resting")
end

---@param self Entity
---@param def Item
---@param hit Hit
local function bounce(self, def, hit)
    if not self.has_landed then events.emit("danger", hit.point, def.blast_radius, def.fuse, self.shooter) end
    self.has_landed = true
    self.velocity = (self.velocity - hit.normal * 2 * vector.dot(self.velocity, hit.normal)) * def.bounce
    if vector.magnitude(self.velocity) > REST_SPEED or hit.normal.y < 0.5 then return end
    self.velocity = vector.zero
    self:goto_state("resting")
end

---@param self Entity
---@param def Item
---@param hit Hit
---@param heading vector
local function land(self, def, hit, heading)
    self.position = hit.point + hit.normal * CLEARANCE
    if self.is_remote then
        self.expiry:cancel()
        return stick(self, hit)
    end
    if def.fuse > 0 then return bounce(self, def, hit) end
    hit.distance = vector.magnitude(hit.point - self.origin)
    if def.kind == "weapon" then
        strike(
            { shooter = self.shooter, def = def, power = self.power, is_shown = def.blast_radius == 0 },
            hit,
            heading
        )
    end
    if def.blast_radius > 0 or hit.entity.stance or not def.projectile then return detonate(self) end
    self:after(STUCK_TIME, self.destroy, self)
    stick(self, hit)
end

world.class("std_projectile", {
    model = { name = "flight" },
    initial_state = "flying",
    states = {
        flying = {
            on_update = function(self, dt)
                local def = items.get(self.item)
                if not def then return self:destroy() end
                local velocity = self.velocity - v(0, def.gravity * dt, 0)
                local speed = vector.magnitude(velocity)
                self.velocity = velocity
                if speed < 0.001 then return end
                self.rotation = axes.rotation_of(velocity)
                local hit = physics.raycast(self.position, velocity, speed * dt + CLEARANCE, aim.filter(self.shooter))
                if hit then land(self, def, hit, velocity / speed) end
            end,
            on_offline = function(self) self:destroy() end,
        },
        resting = {},
    },
    on_detonate = detonate,
})

---Sends an item's projectile on its way.
---@param shooter Entity?
---@param def Item
---@param origin vector
---@param velocity vector
---@param power? number # A factor on the damage of a direct hit.
---@return Entity
return function(shooter, def, origin, velocity, power)
    local missile = world.spawn("std_projectile", {
        position = origin,
        rotation = axes.rotation_of(velocity),
        -- Half a step's worth, so that the steps of its flight lie on the true arc.
        velocity = velocity + v(0, def.gravity / 120, 0),
        item = def.name,
        shooter = shooter,
        origin = origin,
        power = power or 1,
    })
    figure.put(missile, def.projectile or BALL, "flight")
    local trail = show.particles(def, "trail")
    if trail then missile:set_slot("trail", { emitter = trail, offset = v(0, 0, 0.3) }) end
    -- It starts at the eye, and would fill the view.
    missile:show_slot("flight", false)
    missile:after(0.04, missile.show_slot, missile, "flight")
    missile.expiry = missile:after(def.fuse > 0 and def.fuse or LONGEST_FLIGHT, detonate, missile)
    return missile
end
