-- Guns on stands, for anyone `armed` to use: `require("@std/weapons/mounted")`. It declares `mounted_gun`.

local axes = require("@std/axes")
local figure = require("./figure")
local handling = require("./handling")
local items = require("@std/items")
require("@std/weapons")

local v = vector.create
local UP = v(0, 1, 0)
-- From the foot of the stand to the gun's pivot; and from that, along the gun, to the gunner's eye.
local PIVOT = v(0, 1.1, 0)
local EYE_BEHIND, EYE_ABOVE = 0.75, 0.25
local STEP_BACK = 1.2

---Returns the nearest pitch and yaw that the gun can reach.
---@param self Entity
---@param wanted vector
---@return vector
local function limited(self, wanted)
    local yaw = self.rotation.y + math.clamp(axes.wrap(wanted.y - self.rotation.y), -self.traverse, self.traverse)
    return v(math.clamp(wanted.x, -self.depression, self.elevation), axes.wrap(yaw), 0)
end

---Turns the gun, and swings the gunner round behind it.
---@param self Entity
---@param gunner Entity
---@param pointing vector
local function swing(self, gunner, pointing)
    local yaw = axes.wrap(pointing.y - self.rotation.y)
    self.pointing = pointing
    self:set_slot("swivel", { rotation = v(0, yaw, 0) })
    self:set_slot("weapon", { rotation = v(pointing.x, 0, 0) })
    gunner:sit(self, PIVOT + v(math.sin(yaw) * EYE_BEHIND, EYE_ABOVE - gunner.eye_height, math.cos(yaw) * EYE_BEHIND))
    gunner.aim, gunner.rotation = pointing, v(0, pointing.y, 0)
end

---@param self Entity
local function leave(self)
    local gunner = self.gunner
    if not gunner then return end
    self.gunner = nil
    if gunner.alive and gunner.mounted_gun == self then
        gunner.mounted_gun, gunner.vehicle = nil, nil
        gunner:stand(self.position - axes.forward(self.pointing * UP) * STEP_BACK + UP * (gunner.height / 2 + 0.05))
        local own = self.stowed
        if own and gunner.inventory and not table.find(gunner.inventory.weapons, own) then own = nil end
        gunner:hold(own)
        events.emit("gun_left", self, gunner)
    end
    self.stowed = nil
end

local function can_use(self, user)
    local is_free = not (self.gunner and self.gunner.alive) and not self.dead
    return user == self.gunner or is_free and user.hold ~= nil and user.sit ~= nil and not (user.vehicle or user.dead)
end

local function leg(angle)
    local place = v(math.sin(angle) * 0.26, 0.33, math.cos(angle) * 0.26)
    return { size = v(0.05, 0.85, 0.05), offset = place, rotation = v(-0.65, angle, 0) }
end

world.class("mounted_gun", {
    -- After whatever aims the gunner, so that the limits have the last word.
    priority = -10,
    tags = { "mounted_gun" },
    is_mount = true,
    properties = { gun = "std_machine_gun", traverse = 1.1, elevation = 0.6, depression = 0.4, use_label = "Use" },
    body = { shape = "cylinder", radius = 0.15, height = 2.2 },
    model = {
        color = "#444a40",
        parts = {
            leg(0.7),
            leg(-0.7),
            leg(math.pi),
            { shape = "cylinder", radius = 0.045, height = 0.5, offset = v(0, 0.82, 0) },
            { name = "swivel", offset = PIVOT },
            { parent = "swivel", size = v(0.06, 0.06, 0.8), offset = v(0, -0.64, 0.4) },
            { parent = "swivel", shape = "cylinder", radius = 0.19, height = 0.05, offset = v(0, -0.6, 0.78) },
            { name = "weapon", parent = "swivel" },
        },
    },

    can_use = can_use,

    ---Returns whether it can be turned to a point.
    covers = function(self, point)
        local wanted = axes.rotation_of(point - self.position - PIVOT)
        local reached = limited(self, wanted)
        return math.abs(reached.x - wanted.x) + math.abs(axes.wrap(reached.y - wanted.y)) < 0.001
    end,
    line = function(self, gunner) return gunner:eye(), axes.forward(limited(self, gunner.aim)) end,
    muzzle = function(self) return self.position + PIVOT - axes.forward(self.pointing) * items.need(self.gun).muzzle.z end,

    on_spawn = function(self)
        local def = items.need(self.gun)
        if def.kind ~= "weapon" then
            error(("the `gun` of a mounted gun must be a weapon, and `%s` is not"):format(def.name))
        end
        self.mounted, self.title, self.pointing = handling.new(def), self.title or def.title, self.rotation * UP
        figure.put(self, def.model)
    end,
    on_use = function(self, user)
        if user == self.gunner then return leave(self) end
        if not can_use(self, user) then return end
        self.gunner, self.stowed, user.mounted_gun, user.vehicle = user, user.weapon, self, self
        swing(self, user, limited(self, self.pointing))
        user:hold(self.mounted)
        events.emit("gun_manned", self, user)
    end,
    on_update = function(self)
        local gunner = self.gunner
        if not gunner then return end
        if not gunner.alive or gunner.dead or gunner.parent ~= self then return leave(self) end
        local pointing = limited(self, gunner.aim)
        gunner.aim = pointing
        if vector.magnitude(pointing - self.pointing) > 0.001 then swing(self, gunner, pointing) end
    end,
    on_gunner_died = leave,
    on_die = leave,
    on_destroy = leave,
})
