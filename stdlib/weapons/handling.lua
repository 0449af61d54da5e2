-- The weapon in hand: its status, its reloading, and each shot with what it costs.

local aim = require("./aim")
local common = require("@std/common")
local figure = require("./figure")
local show = require("./show")
local strategies = require("./strategies")

local catalogue = common.table("items")

local NOISE_INTERVAL = 0.5
local FIGHT_TIME = 5
local COOL_ENOUGH = 0.3
local RUNNING_SPEED = 5
local CROUCHED_SPREAD = 0.7

---@class Weapon
---@field name string # Its item.
---@field status "ready"|"empty"|"drawing"|"reloading"|"jammed"|"broken"|"overheated"
---@field loaded integer
---@field wear number # From 0 to 1, at which it is broken.
---@field [string] any

local handling = {}

---@param def Item
---@return Weapon
function handling.new(def)
    -- `bloom` and `heat` are as they were at `fired_at`, so that nothing need run while they fade.
    return {
        name = def.name,
        status = "ready",
        loaded = def.magazine,
        wear = 0,
        bloom = 0,
        heat = 0,
        fired_at = 0,
        ready_at = 0,
    }
end

---Returns the rounds that it carries for a weapon, or `nil` if there is no end of them.
---@param e Entity
---@param def Item
---@return integer?
function handling.reserve(e, def)
    if def.ammo == "" or not e.inventory or e.endless_ammo then return nil end
    return e:count_of(def.ammo)
end

---@param weapon Weapon
---@param def Item
---@param now number
---@return number
function handling.heat(weapon, def, now) return math.max(0, weapon.heat - def.cooling * (now - weapon.fired_at)) end

local function bloom(weapon, def, now) return math.max(0, weapon.bloom - def.spread_recovery * (now - weapon.fired_at)) end

---Returns the radians by which a shot would stray now.
---@param e Entity
---@param weapon Weapon
---@param def Item
---@param now number
---@return number
function handling.spread(e, weapon, def, now)
    local pace = e.vehicle and 0 or math.min(1.5, vector.magnitude(e.velocity) / RUNNING_SPEED)
    local spread = (def.spread + bloom(weapon, def, now) + def.spread_moving * pace) * e.spread_factor
    if weapon.is_aiming then spread = spread * def.spread_aiming end
    return e.stance == "crouch" and spread * CROUCHED_SPREAD or spread
end

---Works out the status of a weapon that is not busy.
---@param e Entity
---@param weapon Weapon
function handling.settle(e, weapon)
    local def = catalogue[weapon.name]
    if weapon.timer or not def then return end
    local rounds = def.magazine > 0 and weapon.loaded or handling.reserve(e, def)
    weapon.status = weapon.wear >= 1 and "broken" or weapon.is_jammed and "jammed" or rounds == 0 and "empty" or "ready"
end

---@param e Entity
---@param weapon Weapon
---@param finish function?
local function end_wait(e, weapon, finish)
    if finish then return finish(e, weapon) end
    weapon.timer = nil
    handling.settle(e, weapon)
end

---Keeps it busy for a time.
---@param e Entity
---@param weapon Weapon
---@param status string
---@param seconds number
---@param finish? fun(e: Entity, weapon: Weapon)
function handling.wait(e, weapon, status, seconds, finish)
    if weapon.timer then weapon.timer:cancel() end
    weapon.status, weapon.timer = status, e:after(seconds, end_wait, e, weapon, finish)
end

---Only here do rounds leave the reserve, after the handlers of `reload_finishing` have had their say.
---@param e Entity
---@param weapon Weapon
local function finish_reload(e, weapon)
    local wait = weapon.timer
    events.emit("reload_finishing", e, weapon)
    local def = catalogue[weapon.name]
    if weapon.timer ~= wait or not e.alive or not def then return end
    local reserve, room = handling.reserve(e, def), math.max(0, def.magazine - weapon.loaded)
    local count = math.min(room, def.reload_count > 0 and def.reload_count or room, reserve or room)
    if reserve and count > 0 then e:take(def.ammo, count) end
    weapon.loaded, weapon.is_jammed, weapon.timer = weapon.loaded + count, nil, nil
    handling.settle(e, weapon)
    events.emit("reload_finished", e, weapon)
    if def.reload_count > 0 and e.alive and e.weapon == weapon then handling.reload(e) end
end

---Starts to reload, if there is room and something to load, or a jam to clear. Returns whether it is now reloading.
---@param e Entity
---@return boolean
function handling.reload(e)
    local weapon = e.weapon
    local def = weapon and catalogue[weapon.name]
    if not def or weapon.timer or weapon.status == "broken" or e.dead then return false end
    if not weapon.is_jammed and (weapon.loaded >= def.magazine or handling.reserve(e, def) == 0) then return false end
    handling.wait(e, weapon, "reloading", def.reload_time, finish_reload)
    events.emit("reload_started", e, weapon)
    if weapon.status ~= "reloading" or not e.alive then return false end
    figure.act(e, "reload", def.reload_time)
    show.sound(def, "reload", e.position)
    return true
end

---Ends a reload with nothing spent. Returns whether there was one.
---@param e Entity
---@param reason? string
---@return boolean
function handling.abort_reload(e, reason)
    local weapon = e.weapon
    if not weapon or weapon.status ~= "reloading" then return false end
    weapon.timer:cancel()
    weapon.timer = nil
    handling.settle(e, weapon)
    figure.rest(e)
    events.emit("reload_aborted", e, weapon, reason or "script")
    return true
end

---@param e Entity
---@param weapon Weapon
---@param def Item
---@return boolean
local function jams(e, weapon, def)
    if def.magazine == 0 or weapon.wear <= def.jam_wear then return false end
    if math.random() >= def.jam_chance * (weapon.wear - def.jam_wear) / (1 - def.jam_wear) then return false end
    weapon.is_jammed, weapon.status = true, "jammed"
    show.sound(def, "empty", e.position)
    events.emit("weapon_jammed", e, weapon)
    return true
end

---Takes a shot's round, and adds its wear, heat and spread.
---@param e Entity
---@param weapon Weapon
---@param def Item
---@param now number
local function spend(e, weapon, def, now)
    if def.magazine > 0 then
        weapon.loaded = weapon.loaded - 1
    elseif handling.reserve(e, def) then
        e:take(def.ammo, 1)
    end
    if e.inventory and not e.endless_ammo then weapon.wear = math.min(1, weapon.wear + def.wear) end
    weapon.bloom = math.min(def.spread_max, bloom(weapon, def, now) + def.spread_growth)
    weapon.heat, weapon.fired_at = math.min(1, handling.heat(weapon, def, now) + def.heat), now
    handling.settle(e, weapon)
    handling.cool(e, weapon, def, now)
end

---Makes a weapon that has overheated wait until it is cool enough.
---@param e Entity
---@param weapon Weapon
---@param def Item
---@param now number
function handling.cool(e, weapon, def, now)
    local excess = weapon.heat >= 1 and handling.heat(weapon, def, now) - COOL_ENOUGH or 0
    if excess > 0 then handling.wait(e, weapon, "overheated", excess / math.max(def.cooling, 0.01)) end
end

---Fires the weapon in hand now, if it is ready, whatever its rate. Returns whether it went off.
---@param e Entity
---@param power? number
---@return boolean
function handling.discharge(e, power)
    local weapon, now = e.weapon, game.time
    local def = weapon and catalogue[weapon.name]
    if not def or weapon.status ~= "ready" or e.dead or jams(e, weapon, def) then return false end
    local origin, direction = aim.line(e)
    local shot = {
        shooter = e,
        def = def,
        origin = origin,
        direction = direction,
        spread = handling.spread(e, weapon, def, now),
        power = power or 1,
        muzzle = show.muzzle(e, def, origin, direction),
        is_shown = show.has_room(e, origin),
    }
    spend(e, weapon, def, now)
    if not weapon.machine and shot.is_shown then figure.act(e, "fire") end
    if shot.is_shown or def.rate < 3 then show.sound(def, "fire", origin, math.max(25, def.noise * 2)) end
    if e.player and def.recoil > 0 then e:send("recoil", def.recoil) end
    strategies[def.strategy].fire(shot)
    events.emit("weapon_fired", e, weapon)
    if weapon.wear >= 1 then events.emit("weapon_broken", e, weapon) end
    if e.alive and now >= (weapon.quiet_until or 0) then
        weapon.quiet_until = now + NOISE_INTERVAL
        if e.set_fight_reason then e:set_fight_reason("attack", true, FIGHT_TIME) end
        if def.noise > 0 then events.emit("noise", origin, def.noise, e, "shot") end
    end
    if e.alive and weapon.status == "empty" and e.weapon == weapon then handling.reload(e) end
    return true
end

return handling
