-- The ready ways of firing, and the table to which mods add theirs.

local aim = require("./aim")
local common = require("@std/common")
local launch = require("./projectile")
local show = require("./show")
local strike = require("./strike")

-- Allows for the width of a target, whose centre is what an arc is measured to.
local GIRTH = 0.45
-- Metres a second at which a target may have left the place where a player sees it.
local FASTEST = 30
local MOST_TRACERS = 4

---@class Shot
---@field shooter Entity
---@field def Item
---@field origin vector
---@field direction vector # Where the shooter aims, before any spread.
---@field spread number
---@field power number # A factor on the damage: the step of a combo, or how far a bow was drawn.
---@field muzzle vector
---@field is_shown boolean # Whether there is room for all of its effects.

---@class Strategy
---@field fire fun(shot: Shot)
---@field alt_fire? fun(shooter: Entity, def: Item) # At a press, in place of aiming.
---@field aim_point? fun(def: Item, origin: vector, point: vector, velocity: vector): vector
---@field machine? string # Times its attacks, in place of the trigger.

---@type table<string, Strategy>
local strategies = common.table("weapon_strategies")
if not common.is_first("weapon_strategies") then return strategies end

---Returns hits on what lies in the weapon's `arc` and `range` with nothing solid in between, and on what is dead ahead.
---@param shot Shot
---@return Hit[]
local function sweep(shot)
    local def, origin, shooter = shot.def, shot.origin, shot.shooter
    local filter, player = aim.instant_filter(shooter), shooter.player
    local ahead = physics.raycast(origin, shot.direction, def.range, filter)
    local hits = { ahead }
    local reach, lag = def.range + GIRTH, player and player.lag or 0
    for _, other in ipairs(world.near(origin, reach + lag * FASTEST)) do
        local way = other:position_seen_by(player) - origin
        local distance = vector.magnitude(way)
        local is_new = other ~= shooter and other ~= shooter.vehicle and not (ahead and ahead.entity == other)
        local is_in_reach = distance > 0.01 and (lag == 0 or distance <= reach)
        if is_new and is_in_reach and (other.on_damage or other.on_ignite) then
            local slack = math.atan(GIRTH * 2 / distance)
            if vector.angle(way, shot.direction) <= def.arc / 2 + slack then
                local hit = physics.raycast(origin, way, distance, filter)
                local is_clear = not hit or hit.entity == other or hit.distance > distance - GIRTH / 2
                if hit and hit.entity == other then
                    hits[#hits + 1] = hit
                elseif is_clear then
                    hits[#hits + 1] =
                        { entity = other, point = other.position, normal = -way / distance, distance = distance }
                end
            end
        end
    end
    return hits
end

---@param def Item
---@param origin vector
---@param point vector
---@param velocity vector
---@return vector
local function lead_and_lob(def, origin, point, velocity)
    local ahead, direction = aim.lead(origin, point, velocity, def)
    return origin + direction * vector.magnitude(ahead - origin)
end

strategies.bullet = {
    fire = function(shot)
        local def, origin, filter = shot.def, shot.origin, aim.instant_filter(shot.shooter)
        if shot.is_shown then show.flash(shot.shooter, def, shot.muzzle, shot.direction) end
        for pellet = 1, def.pellets do
            local direction = aim.scatter(shot.direction, shot.spread)
            local hit = physics.raycast(origin, direction, def.range, filter)
            local is_traced = pellet <= MOST_TRACERS
            if is_traced then show.tracer(def, shot.muzzle, hit and hit.point or origin + direction * def.range) end
            shot.is_shown = shot.is_shown and is_traced
            if hit then strike(shot, hit, direction) end
        end
    end,
}

strategies.flame = {
    fire = function(shot)
        local def = shot.def
        local wall = physics.raycast(shot.origin, shot.direction, def.range, aim.instant_filter(shot.shooter))
        if shot.is_shown then show.flame(def, shot.muzzle, shot.direction, wall and wall.distance or def.range) end
        if wall and def.ignites then events.emit("ignite_area", wall.point, 1, shot.shooter) end
        shot.is_shown = false -- a flame leaves no impacts
        for _, hit in ipairs(sweep(shot)) do
            strike(shot, hit)
        end
    end,
}

strategies.melee = {
    machine = "std_melee",
    fire = function(shot)
        for _, hit in ipairs(sweep(shot)) do
            strike(shot, hit)
        end
    end,
}

strategies.projectile = {
    fire = function(shot)
        local def = shot.def
        if shot.is_shown and def.machine == "" then show.flash(shot.shooter, def, shot.muzzle, shot.direction) end
        for _ = 1, def.pellets do
            local velocity = aim.scatter(shot.direction, shot.spread) * def.speed * shot.power
            launch(shot.shooter, def, shot.origin, velocity, shot.power)
        end
    end,
    aim_point = lead_and_lob,
}

-- The shooter looks at the place, and the weapon finds the steep arc to it. A bot names the place, seen or not.
strategies.mortar = {
    fire = function(shot)
        local def, origin, shooter = shot.def, shot.origin, shot.shooter
        local direction, named = aim.scatter(shot.direction, shot.spread), shooter.weapon.aim_point
        local distance = def.range
        if named and vector.angle(named - origin, shot.direction) < 0.2 then
            distance = vector.magnitude(named - origin)
        else
            local hit = physics.raycast(origin, direction, def.range, aim.filter(shooter))
            distance = hit and hit.distance or distance
        end
        local way = direction * math.max(def.min_range, math.min(distance, def.range))
        -- A near target takes a smaller charge, or the bomb would be up for many seconds.
        local speed = math.min(def.speed, math.sqrt(def.gravity * (vector.magnitude(way) + math.max(0, way.y)) * 1.3))
        local heading, seconds = aim.lob(way, math.max(speed, 1), def.gravity, true)
        if shot.is_shown then show.flash(shooter, def, shot.muzzle, heading) end
        launch(shooter, def, origin, heading * math.max(speed, 1))
        events.emit("danger", origin + way, def.blast_radius, seconds, shooter)
    end,
}

strategies.remote_charge = {
    fire = function(shot)
        local shooter, def = shot.shooter, shot.def
        local charge = launch(shooter, def, shot.origin, shot.direction * def.speed)
        charge.is_remote = true
        shooter.placed_charges = shooter.placed_charges or {}
        table.insert(shooter.placed_charges, charge)
        local oldest = #shooter.placed_charges > def.max_charges and table.remove(shooter.placed_charges, 1)
        if oldest and oldest.alive then oldest:destroy() end
    end,
    alt_fire = function(shooter)
        for index, charge in ipairs(shooter.placed_charges or {}) do
            if charge.alive then charge:after(index * 0.1, charge.send, charge, "detonate") end
        end
        shooter.placed_charges = nil
    end,
    aim_point = lead_and_lob,
}

return strategies
