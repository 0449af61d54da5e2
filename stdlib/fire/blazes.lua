-- The two kinds of fire: a `flame` on a cell of ground, and a `blaze` on a thing. Each is an entity that wakes a few
-- times a second. The tables that they share are on one `fire_map` entity, so that a change of mode clears them.

local axes = require("@std/axes")
local common = require("@std/common")
local looks = require("./looks")
local particles = require("@std/particles")
local settings = require("./settings")

local blazes = {}

local v = vector.create
local UP, DOWN = v(0, 1, 0), v(0, -1, 0)
---Seconds between two turns of a fire, on average. It does harm in every other.
local TURN = 0.25
---The cosine of the steepest ground that burns.
local STEEPEST = 0.72
---The share of its time for which a cell is only embers.
local EMBERS = 0.35
---A thing is found by its origin, which may be this far from its edge.
local SEARCH = 6
local MOST_SCORCHES = 160
local SIDES = { v(1, 0, 0), v(1, 0, 1), v(0, 0, 1), v(-1, 0, 1), v(-1, 0, 0), v(-1, 0, -1), v(0, 0, -1), v(1, 0, -1) }

local shared = common.table("fire")

---@return Entity
local function map()
    if not (shared.map and shared.map.alive) then shared.map = world.spawn("std_fire_map") end
    return shared.map
end

---Numbers the square of a grid that a point is in.
---@param point vector
---@param cells integer The side of a square, in cells.
---@return number
local function square(point, cells)
    local side = settings.cell * cells
    return math.floor(point.x / side) * 2 ^ 25 + math.floor(point.z / side)
end

---@param kind "cells"|"things"
---@return boolean
local function has_room(kind)
    local fires = map()
    if fires.counts[kind] < settings["max_" .. kind] then return true end
    if not fires.was_full then log.info(("fire waits to spread: `max_%s` of `std_fire` are burning"):format(kind)) end
    fires.was_full = true
    return false
end

---@param point vector
---@return boolean
local function is_under_water(point) return (physics.water_level(point) or -math.huge) > point.y end

---@param scorch table
local function show_scorch(scorch)
    local left = scorch.ends - game.time
    if left <= 0 then return end
    local options = { size = scorch.size, depth = 2, color = "#1c1714d0", pattern = "soft" }
    options.duration, options.fade = left, math.min(left, 30)
    effects.decal(scorch.point, scorch.normal, options)
end

---Leaves a black mark on the ground. Effects are not saved, so it is noted, to be shown again after a load.
---@param point vector
---@param normal vector
---@param size number
function blazes.scorch(point, normal, size)
    local scorches = map().scorches
    if #scorches >= MOST_SCORCHES then table.remove(scorches, 1) end
    table.insert(scorches, { point = point, normal = normal, size = size, ends = game.time + settings.regrow_time })
    show_scorch(scorches[#scorches])
end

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
function blazes.flame_at(point) return shared.map and shared.map.alive and shared.map.flames[square(point, 1)] or nil end

---Sets fire to the ground about a point, if it will burn. With `from`, the fire has to creep there.
---@param point vector
---@param reach number Metres that it may go on to spread.
---@param attacker? Entity
---@param from? vector
---@return boolean
function blazes.light_ground(point, reach, attacker, from)
    local fires, key = map(), square(point, 1)
    if fires.flames[key] or (fires.spent[key] or 0) > game.time or not has_room("cells") then return false end
    local middle = (vector.floor(point / settings.cell) + v(0.3 + math.random() * 0.4, 0, 0.3 + math.random() * 0.4))
    local top = v(middle.x * settings.cell, point.y + settings.cell, middle.z * settings.cell)
    local hit = physics.raycast(top, DOWN, settings.cell * 2 + 1)
    local fuel = hit and fuel_of(hit.entity, hit.point)
    if not (hit and fuel) or hit.normal.y < STEEPEST or is_under_water(hit.point - UP * 0.2) then return false end
    if shared.fuel then fuel = fuel * (shared.fuel(hit.point, hit.normal, hit.entity) or 0) end
    if fuel <= 0 or from and math.random() > fuel then return false end
    local wall = from and physics.raycast(from + UP * 0.7, hit.point - from, vector.magnitude(hit.point - from))
    if wall and not fuel_of(wall.entity, wall.point) then return false end

    local block = square(hit.point, 4)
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

---Puts a blaze on any entity, for some seconds.
---@param host Entity
---@param seconds number
---@param attacker? Entity
---@param reach? number With none, it does not spread.
---@return boolean
function blazes.set_alight(host, seconds, attacker, reach)
    local offset, size = blazes.box_of(host)
    local center = axes.to_world(host, offset)
    if host.burning or is_under_water(center) or not has_room("things") then return false end
    -- Small fires leave half of the lights to large ones.
    local is_bright = map().counts.glares < settings.max_lights * (vector.magnitude(size) > 3 and 1 or 0.5)
    host.burning = true
    host.blaze = world.spawn("std_blaze", {
        position = center,
        rotation = host.rotation,
        model = looks.blaze(size, is_bright),
        is_bright = is_bright,
        host = host,
        size = size,
        left = seconds,
        reach = reach,
        attacker = attacker,
    })
    host.blaze:attach(host)
    if reach then events.emit("danger", center, math.max(size.x, size.z) / 2 + 2, seconds, attacker) end
    host:send("catch_fire", attacker)
    if host.alive then events.emit("caught_fire", host, attacker) end
    return true
end

---Returns the offset and the size of the box of a thing that burns.
---@param thing Entity
---@return vector, vector
function blazes.box_of(thing)
    if thing.fire_box then return thing:fire_box() end
    return vector.zero, thing.stance and v(0.4, 1.4, 0.4) or vector.one
end

---@param thing Entity
---@param point vector
---@return number
local function gap(thing, point)
    local offset, size = blazes.box_of(thing)
    local nearest = axes.nearest_in_box(thing, offset, size, point)
    return math.min(vector.magnitude(nearest - point), vector.magnitude(thing.position - point))
end
blazes.gap = gap

---Hurts a thing for half a second of fire, however many fires it stands in.
---@param victim Entity
---@param source Entity
---@param share number
local function scald(victim, source, share)
    if not victim.health or victim.dead or (victim.scalded_until or 0) > game.time then return end
    victim.scalded_until = game.time + TURN * 1.6
    local attacker = source.attacker and source.attacker.alive and source.attacker or nil
    local amount = settings.damage * share * TURN * 2
    victim:send("damage", { amount = amount, kind = "fire", attacker = attacker, point = victim.position })
end

---Has a fire hurt a thing, and perhaps set it alight.
---@param source Entity
---@param thing Entity
---@param is_touching boolean
---@param chance number
local function lick(source, thing, is_touching, chance)
    local reach = source.reach - vector.magnitude(thing.position - source.position)
    if is_touching and not thing.vehicle then scald(thing, source, 1) end
    if not (thing.alive and source.alive) or thing.burning or thing.vehicle then return end
    if
        thing.burn_time
        and math.random() < chance * (1 - weather.wetness)
        and math.max(reach, thing.fire_reach or 0) > 0
    then
        thing:send("ignite", source.attacker, reach)
    elseif is_touching and thing.stance and not thing.dead and settings.afterburn > 0 and math.random() < 0.5 then
        blazes.set_alight(thing, settings.afterburn, source.attacker)
    end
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
        blazes.light_ground(from + side * settings.cell, flame.reach - cost, flame.attacker, from)
    end
end

---@param flame Entity
---@param count integer
local function flame_turn(flame, count)
    local position, fires = flame.position, map()
    flame.left = flame.left - TURN * (1 + weather.rain * 6)
    if count == 10 and (fires.marked[square(position, 2)] or 0) < game.time then
        fires.marked[square(position, 2)] = game.time + settings.regrow_time
        blazes.scorch(position, flame.normal, settings.cell * 4.2)
    end
    if count == 1 and (fires.warned[square(position, 2)] or 0) < game.time then
        fires.warned[square(position, 2)] = game.time + flame.left
        events.emit("danger", position, settings.cell * 1.5, flame.left, flame.attacker)
    end
    if not flame.alive then return end
    if is_under_water(position) then return flame:send("douse") end
    if flame.left <= 0 then return flame:destroy() end
    flame:after(TURN * (0.8 + math.random() * 0.4), flame_turn, flame, count + 1)
    if flame.left < flame.fades_at then
        flame:show_slot("flames", false)
        return flame:show_slot("embers")
    end
    if count > 2 then creep(flame) end
    if count % 2 == 0 then return end
    local middle = position + UP * 0.6
    for _, thing in ipairs(world.near(middle, SEARCH)) do
        if (thing.health or thing.burn_time) and thing.alive and flame.alive then
            local distance = gap(thing, middle)
            if distance < settings.cell * 0.8 then lick(flame, thing, distance < settings.cell * 0.5, 0.35) end
        end
    end
end

---Has a blaze heat what is beside it and downwind, and throw sparks on the ground.
---@param blaze Entity
local function radiate(blaze)
    local center, size, wind = blaze.position, blaze.size, weather.current_wind
    local radius = vector.magnitude(size) / 2
    local range = math.min(1 + radius * 0.5, 3)
    for _, thing in ipairs(world.near(center, radius + SEARCH + math.min(vector.magnitude(wind), 20) * 0.4)) do
        if thing ~= blaze.host and (thing.health or thing.burn_time) and thing.alive and blaze.alive then
            local edge = axes.nearest_in_box(blaze, vector.zero, size, thing.position)
            local distance = gap(thing, edge)
            if math.min(distance, gap(thing, edge + wind * 0.4)) < range then
                lick(blaze, thing, distance < 0.6, 0.1 * settings.spread)
            end
        end
    end
    if not blaze.alive or blaze.reach <= 0 or math.random() > 0.6 * settings.spread * (1 - weather.wetness) then
        return
    end
    local angle = math.random() * 2 * math.pi
    local throw = v(math.cos(angle), 0, math.sin(angle)) * (math.max(size.x, size.z) / 2 + 1) + wind * math.random() ^ 2
    local landing = physics.raycast(center + throw, DOWN, size.y + 10)
    if landing then blazes.light_ground(landing.point, blaze.reach - vector.magnitude(throw), blaze.attacker) end
end

---@param blaze Entity
---@param count integer
local function blaze_turn(blaze, count)
    local host = blaze.host
    if not host.alive then return blaze:destroy() end
    if is_under_water(blaze.position) or math.random() < weather.rain * TURN * 0.3 then return blaze:send("douse") end
    blaze.left = blaze.left - TURN
    if blaze.left <= 0 then
        local attacker = blaze.attacker
        blaze:destroy()
        return host:send("fuel_spent", attacker)
    end
    blaze:after(TURN * (0.8 + math.random() * 0.4), blaze_turn, blaze, count + 1)
    if count % 2 == 0 then return end
    if host.burn_time and not host.charred and blaze.left < host.burn_time * 0.6 then host:send("char") end
    if host.alive then scald(host, blaze, 0.5) end
    if blaze.alive and blaze.reach and count > 8 then radiate(blaze) end
end

---@param fire Entity
local function hiss(fire)
    effects.burst(particles.steam, fire.position, { scale = 1.5 })
    fire:destroy()
end

---@param fires Entity
---@param kind string
---@param change integer
local function tally(fires, kind, change) fires.counts[kind] = fires.counts[kind] + change end

world.class("std_fire_map", {
    properties = {
        counts = { cells = 0, things = 0, lights = 0, glares = 0 },
        flames = {},
        lights = {},
        scorches = {},
        -- When each cell can burn again, and each block of cells be scorched again or warned of.
        spent = {},
        marked = {},
        warned = {},
    },
    on_spawn = function(self) self:every(30, self.forget, self) end,
    forget = function(self)
        for _, times in ipairs({ self.spent, self.marked, self.warned }) do
            for key, time in pairs(times) do
                if time <= game.time then times[key] = nil end
            end
        end
    end,
})

world.class("std_flame", {
    tags = { "fire" },
    model = looks.ground(false),
    on_spawn = function(self)
        self.map = map()
        self.map.flames[self.key] = self
        tally(self.map, "cells", 1)
        if self.block then
            self.map.lights[self.block] = true
            tally(self.map, "lights", 1)
        end
        self:after(TURN * math.random(), flame_turn, self, 1)
    end,
    on_douse = hiss,
    on_destroy = function(self)
        if not self.map.alive then return end
        self.map.flames[self.key], self.map.spent[self.key] = nil, game.time + settings.regrow_time
        tally(self.map, "cells", -1)
        if self.block then
            self.map.lights[self.block] = nil
            tally(self.map, "lights", -1)
        end
    end,
})
world.class("std_bright_flame", { extends = "std_flame", model = looks.ground(true) })

world.class("std_blaze", {
    tags = { "fire" },
    on_spawn = function(self)
        self.map = map()
        tally(self.map, "things", 1)
        tally(self.map, "glares", self.is_bright and 1 or 0)
        self:after(TURN * math.random(), blaze_turn, self, 1)
    end,
    on_douse = hiss,
    on_destroy = function(self)
        local host = self.host
        if host.alive then
            host.burning, host.blaze = nil, nil
            if host.burn_time then host.burn_time_left = self.left end
        end
        if not self.map.alive then return end
        tally(self.map, "things", -1)
        tally(self.map, "glares", self.is_bright and -1 or 0)
    end,
})

if common.is_first("fire/blazes") then
    events.on("load_state", function()
        local scorches = shared.map and shared.map.alive and shared.map.scorches or {}
        -- A reload comes here too, and has kept its effects.
        if scorches[1] then effects.clear() end
        for _, scorch in ipairs(scorches) do
            show_scorch(scorch)
        end
    end)
end

return blazes
