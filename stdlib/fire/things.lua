-- What a fire of either kind does to the things near it: it hurts them, and sets them alight.

local axes = require("@std/axes")
local looks = require("./looks")
local map = require("./map")
local settings = require("./settings")

local things = {
    ---A thing is found by its origin, which may be this far from its edge.
    SEARCH = 6,
}

local v = vector.create
local TURN = map.TURN

---Puts a blaze on any entity, for some seconds.
---@param host Entity
---@param seconds number
---@param attacker? Entity
---@param reach? number With none, it does not spread.
---@return boolean
function things.set_alight(host, seconds, attacker, reach)
    local offset, size = things.box_of(host)
    local center = axes.to_world(host, offset)
    if host.burning or map.is_under_water(center) or not map.has_room("things") then return false end
    -- Small fires leave half of the lights to large ones.
    local is_bright = map.get().counts.glares < settings.max_lights * (vector.magnitude(size) > 3 and 1 or 0.5)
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
function things.box_of(thing)
    if thing.fire_box then return thing:fire_box() end
    return vector.zero, thing.stance and v(0.4, 1.4, 0.4) or vector.one
end

---@param thing Entity
---@param point vector
---@return number
function things.gap(thing, point)
    local offset, size = things.box_of(thing)
    local nearest = axes.nearest_in_box(thing, offset, size, point)
    return math.min(vector.magnitude(nearest - point), vector.magnitude(thing.position - point))
end

---Hurts a thing for half a second of fire, however many fires it stands in.
---@param victim Entity
---@param source Entity
---@param share number
function things.scald(victim, source, share)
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
function things.lick(source, thing, is_touching, chance)
    local reach = source.reach - vector.magnitude(thing.position - source.position)
    if is_touching and not thing.vehicle then things.scald(thing, source, 1) end
    if not (thing.alive and source.alive) or thing.burning or thing.vehicle then return end
    if
        thing.burn_time
        and math.random() < chance * (1 - weather.wetness)
        and math.max(reach, thing.fire_reach or 0) > 0
    then
        thing:send("ignite", source.attacker, reach)
    elseif is_touching and thing.stance and not thing.dead and settings.afterburn > 0 and math.random() < 0.5 then
        things.set_alight(thing, settings.afterburn, source.attacker)
    end
end

return things
