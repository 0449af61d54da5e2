-- Fire on the ground. Each burning cell is a flame: an entity that wakes a few times a second.

local common = require("@std/common")
local looks = require("./looks")
local map = require("./map")
local settings = require("./settings")
local things = require("./things")

local flames = {}

local v = vector.create
local UP, DOWN = v(0, 1, 0), v(0, -1, 0)
local TURN = map.TURN
---The cosine of the steepest ground that burns.
local STEEPEST = 0.72
---The share of its time for which a cell is only embers.
local EMBERS = 0.35
local SIDES = { v(1, 0, 0), v(1, 0, 1), v(0, 0, 1), v(-1, 0, 1), v(-1, 0, 0), v(-1, 0, -1), v(0, 0, -1), v(1, 0, -1) }

local shared = common.table("fire")

---@param entity Entity
---@param point vector
---@return number? # How well it burns, or `nil` if it is no ground.
local function fuel_of(entity, point)
    if entity.ground_fuel then return entity.ground_fuel end
    local x, z = sectors.at(point)
    return x and z and sectors.ground(x, z) == entity and 1 or nil
end

---Returns the flame on the cell of a point.
---@param point vector
---@return Entity?
function flames.at(point)
    local fires = map.find()
    return fires and fires.flames[map.square(point, 1)]
end

---Sets fire to the ground about a point, if it will burn. With `from`, the fire has to creep there.
---@param point vector
---@param reach number Metres that it may go on to spread.
---@param attacker? Entity
---@param from? vector
---@return boolean
function flames.light(point, reach, attacker, from)
    local fires, key = map.get(), map.square(point, 1)
    if fires.flames[key] or (fires.spent[key] or 0) > game.time or not map.has_room("cells") then return false end
    local middle = (vector.floor(point / settings.cell) + v(0.3 + math.random() * 0.4, 0, 0.3 + math.random() * 0.4))
    local top = v(middle.x * settings.cell, point.y + settings.cell, middle.z * settings.cell)
    local hit = physics.raycast(top, DOWN, settings.cell * 2 + 1)
    local fuel = hit and fuel_of(hit.entity, hit.point)
    if not (hit and fuel) or hit.normal.y < STEEPEST or map.is_under_water(hit.point - UP * 0.2) then return false end
    if shared.fuel then fuel = fuel * (shared.fuel(hit.point, hit.normal, hit.entity) or 0) end
    if fuel <= 0 or from and math.random() > fuel then return false end
    local wall = from and physics.raycast(from + UP * 0.7, hit.point - from, vector.magnitude(hit.point - from))
    if wall and not fuel_of(wall.entity, wall.point) then return false end

    local block = map.square(hit.point, 4)
    local is_bright = not fires.lights[block] and fires.counts.lights < settings.max_lights
    local seconds = settings.burn_time * (0.5 + math.min(fuel, 1) * 0.5) * (0.8 + math.random() * 0.4)
    world.spawn(is_bright and "std_bright_flame" or "std_flame", {
        position = hit.point,
        rotation = v(math.asin(hit.normal.z), 0, -math.asin(hit.normal.x)),
        normal = hit.normal,
        key = key,
        block = is_bright and block or nil,
        left = seconds,
        fades_at = seconds * EMBERS,
        reach = reach,
        attacker = attacker,
    })
    return true
end

---@param flame Entity
local function creep(flame)
    local side = SIDES[math.random(#SIDES)]
    local way = vector.normalize(side)
    local help = vector.dot(way, weather.current_wind) * 0.22 - vector.dot(way, flame.normal) * 1.5
    local chance = 0.22 * settings.spread * (1 - weather.wetness) * math.exp(help) / vector.magnitude(side)
    -- Against the wind it tires sooner, so that it leaves a plume and not a disc.
    local cost = settings.cell * vector.magnitude(side) * (0.5 + math.random()) * math.clamp(1.8 - help, 0.8, 4)
    if flame.reach > cost and math.random() < chance then
        local from = flame.position
        flames.light(from + side * settings.cell, flame.reach - cost, flame.attacker, from)
    end
end

---@param flame Entity
---@param count integer
local function flame_turn(flame, count)
    local position, fires = flame.position, map.get()
    flame.left = flame.left - TURN * (1 + weather.rain * 6)
    if count == 10 and (fires.marked[map.square(position, 2)] or 0) < game.time then
        fires.marked[map.square(position, 2)] = game.time + settings.regrow_time
        map.scorch(position, flame.normal, settings.cell * 4.2)
    end
    if count == 1 and (fires.warned[map.square(position, 2)] or 0) < game.time then
        fires.warned[map.square(position, 2)] = game.time + flame.left
        events.emit("danger", position, settings.cell * 1.5, flame.left, flame.attacker)
    end
    if not flame.alive then return end
    if map.is_under_water(position) then return flame:send("douse") end
    if flame.left <= 0 then return flame:destroy() end
    flame:after(map.next_turn(), flame_turn, flame, count + 1)
    if flame.left < flame.fades_at then
        flame:show_slot("flames", false)
        return flame:show_slot("embers")
    end
    if count > 2 then creep(flame) end
    if count % 2 == 0 then return end
    local middle = position + UP * 0.6
    for _, thing in ipairs(world.near(middle, things.SEARCH)) do
        if (thing.health or thing.burn_time) and thing.alive and flame.alive then
            local distance = things.gap(thing, middle)
            if distance < settings.cell * 0.8 then things.lick(flame, thing, distance < settings.cell * 0.5, 0.35) end
        end
    end
end

world.class("std_flame", {
    tags = { "fire" },
    model = looks.ground(false),
    on_spawn = function(self)
        self.map = map.get()
        self.map.flames[self.key] = self
        map.tally(self.map, "cells", 1)
        if self.block then
            self.map.lights[self.block] = true
            map.tally(self.map, "lights", 1)
        end
        self:after(TURN * math.random(), flame_turn, self, 1)
    end,
    on_douse = looks.douse,
    on_destroy = function(self)
        if not self.map.alive then return end
        self.map.flames[self.key], self.map.spent[self.key] = nil, game.time + settings.regrow_time
        map.tally(self.map, "cells", -1)
        if self.block then
            self.map.lights[self.block] = nil
            map.tally(self.map, "lights", -1)
        end
    end,
})
world.class("std_bright_flame", { extends = "std_flame", model = looks.ground(true) })

return flames
