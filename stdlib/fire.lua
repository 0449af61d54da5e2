-- Fire that spreads over dry ground and from thing to thing: `local fire = require("@std/fire")`.

local axes = require("@std/axes")
local common = require("@std/common")
local flames = require("./fire/flames")
local looks = require("./fire/looks")
local map = require("./fire/map")
local particles = require("@std/particles")
local settings = require("./fire/settings")
local things = require("./fire/things")
require("./fire/blazes")

local fire = {}

local v = vector.create
local SOOT = "#2a2623"
local WIDEST = 30

local shared = common.table("fire")

---@param position any
---@param radius any
local function check_area(position, radius)
    if type(position) ~= "vector" or type(radius) ~= "number" or not (radius >= 0) then
        error("expected a position and a radius, as in fire.ignite(barrel.position, 3)", 3)
    end
end

---Sets fire to the dry ground and the flammable things within `radius` of a position. Returns whether anything caught.
---@param position vector
---@param radius? number 1 by default, and at most 30.
---@param attacker? Entity Who is to blame for all that it goes on to burn.
---@return boolean
function fire.ignite(position, radius, attacker)
    check_area(position, radius or 1)
    radius = math.min(radius or 1, WIDEST)
    local has_caught = flames.light(position, settings.reach, attacker)
    local cells = math.floor(radius / settings.cell)
    for x = -cells, cells do
        for z = -cells, cells do
            local offset = v(x, 0, z) * settings.cell
            if vector.magnitude(offset) <= radius then
                has_caught = flames.light(position + offset, settings.reach, attacker) or has_caught
            end
        end
    end
    for _, thing in ipairs(world.near(position, radius + 8)) do
        if thing.alive and thing.burn_time and things.gap(thing, position) <= radius then
            thing:send("ignite", attacker)
            has_caught = has_caught or thing.burning == true
        end
    end
    return has_caught
end

---Puts out every fire whose middle is within `radius` of a position.
---@param position vector
---@param radius number
function fire.douse(position, radius)
    check_area(position, radius)
    for _, each in ipairs(world.near(position, radius, { tag = "fire" })) do
        each:send("douse")
    end
end

---Returns whether the ground at a position burns.
---@param position vector
---@return boolean
function fire.is_burning(position)
    local flame = flames.at(position)
    return flame ~= nil and math.abs(flame.position.y - position.y) < settings.cell
end

---Returns how many cells of ground burn, and how many things.
---@return integer, integer
function fire.count()
    local fires = map.find()
    if not fires then return 0, 0 end
    return fires.counts.cells, fires.counts.things
end

---Has any entity burn for some seconds, flammable or not. Returns whether it caught.
---@param entity Entity
---@param seconds number
---@param attacker? Entity
---@param reach? number Metres that the fire may spread from it; with none, it harms nothing else.
---@return boolean
function fire.set_alight(entity, seconds, attacker, reach)
    if type(seconds) ~= "number" then error("expected seconds, as in fire.set_alight(guard, 5)", 2) end
    return things.set_alight(entity, seconds, attacker, reach)
end

---Sets the function that says how well the ground burns at a point, from 0 to 1; `nil` for all alike.
---@param fuel? fun(point: vector, normal: vector, ground: Entity): number
function fire.set_fuel(fuel) shared.fuel = fuel end

---Blackens the slots that a thing lists in `char_slots`.
---@param thing Entity
function fire.char(thing)
    thing.charred, thing.unburnt_colors = true, thing.unburnt_colors or {}
    for _, name in ipairs(thing.char_slots or { "root", "hull" }) do
        local slot = thing:get_slot(name)
        if slot and (slot.shape or slot.file) then
            thing.unburnt_colors[name] = thing.unburnt_colors[name] or slot.color
            thing:set_slot(name, { color = SOOT })
        end
    end
end

---Makes a burnt thing as it was, with all its fuel.
---@param thing Entity
function fire.renew(thing)
    if thing.blaze then thing.blaze:destroy() end
    for name, color in pairs(thing.unburnt_colors or {}) do
        if thing:get_slot(name) then thing:set_slot(name, { color = color }) end
    end
    thing.burnt, thing.charred, thing.burn_time_left, thing.unburnt_colors = nil, nil, nil, nil
end

---@param value vector|number[] A key of data arrives as a list.
---@return vector
local function as_vector(value)
    return type(value) == "table" and v(value[1], value[2], value[3]) or value --[[@as vector]]
end

world.class("std_ash", { on_spawn = function(self) self:after(settings.regrow_time, self.destroy, self) end })

-- Its numbers are constants and not properties, so that a thing that has never burnt has no fields.
world.component("flammable", {
    burn_time = 20,
    fire_size = vector.one,
    fire_offset = vector.zero,
    fire_reach = 15,
    burn_away = false,

    fire_box = function(self) return as_vector(self.fire_offset), vector.abs(as_vector(self.fire_size)) end,
    on_ignite = function(self, attacker, reach)
        if self.burnt or self.burn_time <= 0 then return end
        reach = math.max(type(reach) == "number" and reach or settings.reach, self.fire_reach)
        things.set_alight(self, self.burn_time_left or self.burn_time, attacker, reach)
    end,
    on_char = fire.char,
    on_douse = function(self)
        if self.blaze then self.blaze:send("douse") end
    end,
    on_fuel_spent = function(self, attacker)
        local offset, size = self:fire_box()
        local center, width = axes.to_world(self, offset), math.max(size.x, size.z)
        local ground = physics.raycast(center, v(0, -1, 0), offset.y + size.y + 1, { ignore = self })
        self.burnt = true
        if not self.charred then self:send("char") end
        effects.burst(particles.smoke, center, { scale = math.clamp(width * 0.5, 0.5, 3) })
        if ground then map.scorch(ground.point, ground.normal, width * 1.5 + 2) end
        self:send("burn_out", attacker)
        events.emit("burnt_out", self, attacker)
        if not (self.alive and self.burn_away) then return end
        if ground then world.spawn("std_ash", { position = ground.point, model = looks.ash(size) }) end
        self:destroy()
    end,
})

if common.is_first("fire") then events.on("ignite_area", fire.ignite) end

return fire
