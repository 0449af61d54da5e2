-- Weapons, each a firing strategy plus data: `local weapons = require("@std/weapons")`. It declares `armed`.

local aim = require("./weapons/aim")
local common = require("@std/common")
local figure = require("./weapons/figure")
local handling = require("./weapons/handling")
local items = require("@std/items")
local machine = require("@std/machine")
local particles = require("@std/particles")
local problems = require("@std/items/problems")
local show = require("./weapons/show")
local strategies = require("./weapons/strategies")
require("./weapons/kit")

local catalogue = common.table("items")

local HALF_TICK = 1 / 120
local CAREFUL_PACE = 0.6
local GUARD_COSINE = 0.35
local CHEST = vector.create(0, 0.2, 0)

local weapons =
    { scatter = aim.scatter, strike = require("./weapons/strike"), launch = require("./weapons/projectile") }

---Declares a way of firing, or replaces one, from top-level code.
---@param name string
---@param strategy Strategy
function weapons.strategy(name, strategy)
    if type(strategy) ~= "table" or type(strategy.fire) ~= "function" then
        error(("the strategy `%s` needs a function `fire`"):format(tostring(name)), 2)
    end
    strategies[name] = strategy
end

---Brings its arms, its zoom and its pace in line with what it is doing.
---@param self Entity
local function refresh(self)
    local weapon, def = self.weapon, self:weapon_def()
    local is_aiming, is_blocking = def and weapon.is_aiming, def and weapon.is_blocking
    self.zoom = self.scouting and self.scouting.zoom or is_aiming and def.zoom or 1
    self.weapon_pace = (is_aiming or is_blocking or self.scouting) and CAREFUL_PACE or nil
    if self.player then
        -- What `alt_fire` would make of the two, where that is sure, for the player's client to predict.
        local has_sights = def and not (self.scouting or weapon.machine or strategies[def.strategy].alt_fire)
        self.sights_zoom, self.sights_pace = has_sights and (def.zoom or 1) or nil, has_sights and CAREFUL_PACE or nil
    end
    if self.dead then return end
    local is_raised = def and def.strategy ~= "melee" and (is_aiming or self.fighting or self.mounted_gun)
    figure.pose(self, is_blocking and "block" or is_raised and "aim" or def and "carry" or nil)
end

---@param self Entity
local function put_away(self)
    local weapon = self.weapon
    if not weapon then return end
    handling.abort_reload(self, self.dead and "death" or "switch")
    weapon.is_firing, weapon.is_alt, weapon.is_aiming = nil, nil, nil
    if weapon.machine then weapon.machine:stop() end
    if weapon.timer then weapon.timer:cancel() end
    weapon.machine, weapon.timer = nil, nil
    figure.rest(self)
end

---Takes a weapon in hand: an item's name for a new one, one that it held before, or `nil` for none.
---@param self Entity
---@param weapon string|Weapon|nil
local function hold(self, weapon)
    if type(weapon) == "string" then
        local def = items.need(weapon)
        if def.kind ~= "weapon" then error(("the item `%s` is no weapon"):format(weapon), 2) end
        weapon = handling.new(def)
    end
    put_away(self)
    self.weapon = weapon
    local def = self:weapon_def()
    figure.put(self, def and not self.mounted_gun and def.model or nil)
    if weapon and def and not self.dead then
        handling.wait(self, weapon, "drawing", def.draw_time)
        handling.cool(self, weapon, def, game.time)
        local name = def.machine ~= "" and def.machine or strategies[def.strategy].machine
        weapon.machine = name and machine.start(name, self)
        if self.player then self.player:send("std:weapon_motion", "draw", def.draw_time) end
    end
    refresh(self)
    events.emit("weapon_changed", self, weapon)
end

---@param self Entity
---@param weapon Weapon
---@param def Item
---@param is_press boolean
local function pull_trigger(self, weapon, def, is_press)
    local status = weapon.status
    if status == "ready" then
        local now = game.time
        if now + HALF_TICK < weapon.ready_at or weapon.needs_release then return end
        -- While the trigger is held, shots keep their beat, so that a rate need not be a whole number of ticks.
        weapon.ready_at = (now - weapon.ready_at < 2 * HALF_TICK and weapon.ready_at or now) + 1 / def.rate
        weapon.needs_release = not def.automatic and self.player ~= nil
        handling.discharge(self)
    elseif status == "reloading" then
        if is_press and def.reload_count > 0 and weapon.loaded > 0 then handling.abort_reload(self, "fire") end
    elseif not weapon.timer and (is_press or not self.player) then
        if (status == "empty" or not self.player) and handling.reload(self) then return end
        if is_press then show.sound(def, "empty", self.position) end
    end
end

---@param self Entity
---@param weapon Weapon
---@param def Item
---@param is_on boolean?
local function set_alt(self, weapon, def, is_on)
    local strategy = strategies[def.strategy]
    weapon.is_alt = is_on
    if strategy.alt_fire then return is_on and strategy.alt_fire(self, def) end
    local is_taken = weapon.machine and weapon.machine:send(is_on and "alt_fire" or "alt_cease")
    weapon.is_aiming = is_on and not is_taken or nil
    refresh(self)
end

---@param self Entity
local function update(self)
    local intent, weapon = self.intent, self.weapon
    if not intent or not weapon then return end
    local fire, alt, reload = intent.fire, intent.alt_fire, intent.reload
    local is_busy = fire or alt or reload or weapon.is_active
    if not is_busy and weapon.status ~= "reloading" then return end
    local def = catalogue[weapon.name]
    if not def or self.dead then return end
    -- One more update follows the last in which a button was held, to see it let go.
    weapon.is_active = fire or alt or reload
    if self.scouting or self.vehicle and self.vehicle.driver == self and not self.mounted_gun then
        fire, alt = nil, nil
    end

    if weapon.status == "reloading" then
        local is_sprinting = intent.sprint and intent.move ~= vector.zero or false
        local starts = is_sprinting and weapon.was_sprinting == false
        weapon.was_sprinting = is_sprinting
        if starts and def.sprint_aborts_reload then handling.abort_reload(self, "sprint") end
    else
        weapon.was_sprinting = nil
    end
    if reload and not weapon.wants_reload then handling.reload(self) end
    weapon.wants_reload = reload

    alt = alt and not (def.scope and weapon.status == "reloading") or nil
    if alt ~= weapon.is_alt then set_alt(self, weapon, def, alt) end

    local was_firing = weapon.is_firing
    if weapon.machine then
        if fire and weapon.status == "empty" then handling.reload(self) end
        weapon.is_firing = fire and weapon.status == "ready" or nil
        if weapon.is_firing ~= was_firing then weapon.machine:send(weapon.is_firing and "fire" or "cease") end
    elseif fire then
        weapon.is_firing = true
        pull_trigger(self, weapon, def, not was_firing)
    else
        weapon.is_firing, weapon.needs_release = nil, nil
    end
end

---@param self Entity
local function remove_charges(self)
    for _, charge in ipairs(self.placed_charges or {}) do
        if charge.alive then charge:destroy() end
    end
    self.placed_charges = nil
end

---Returns a callback that passes a notify of the arms' clip to the weapon's machine.
---@param notify string
---@return function
local function forward(notify)
    return function(self, _, layer)
        local running = layer == figure.LAYER and self.weapon and self.weapon.machine
        if running then running:send(notify) end
    end
end

world.component("armed", {
    properties = { spread_factor = 1, damage_factor = 1, zoom = 1 },

    hold = hold,
    reload = handling.reload,
    abort_reload = handling.abort_reload,
    discharge = handling.discharge,
    refresh_arms = refresh,

    ---@return Item?
    weapon_def = function(self) return self.weapon and catalogue[self.weapon.name] end,

    ---Returns the rounds in the magazine, and those in reserve, which is `math.huge` if there is no end of them.
    ammo = function(self)
        local def = self:weapon_def()
        if not def then return 0, 0 end
        return self.weapon.loaded, handling.reserve(self, def) or math.huge
    end,

    ---Takes wear off the weapon in hand, by default all of it. Returns whether there was any.
    repair_weapon = function(self, share)
        local weapon = self.weapon
        if not weapon or weapon.wear == 0 then return false end
        weapon.wear, weapon.is_jammed = math.max(0, weapon.wear - (share or 1)), nil
        handling.settle(self, weapon)
        return true
    end,

    ---Returns the point to aim at, to hit an entity or a place: ahead of what moves, and above for what falls.
    aim_point = function(self, target)
        local is_place, def = type(target) == "vector", self:weapon_def()
        local point = is_place and target or target.stance and target.position + CHEST or target.position
        if not def then return point end
        local adjust = strategies[def.strategy].aim_point
        if adjust then point = adjust(def, (aim.line(self)), point, is_place and vector.zero or target.velocity) end
        self.weapon.aim_point = point
        return point
    end,

    on_spawn = function(self)
        local name = self.weapon
        if type(name) ~= "string" then return end
        self.weapon = nil
        if name == "" then return end
        if not self.give then return hold(self, name) end
        self:give(name)
        self:equip(name)
    end,
    on_update = update,
    on_fight_mode = refresh,
    on_strike = forward("strike"),
    on_combo = forward("combo"),
    on_drawn = forward("drawn"),
    on_release = forward("release"),
    on_clip_end = forward("clip_end"),

    on_defend = function(self, hit)
        local weapon, def = self.weapon, self:weapon_def()
        if not def or not weapon.is_blocking or hit.kind ~= "melee" or weapon.status ~= "ready" then return end
        if weapon.machine and weapon.machine:is_in("swinging") then return end
        local eye, facing = aim.line(self)
        if hit.direction and -vector.dot(hit.direction, facing) < GUARD_COSINE then return end
        hit.amount, hit.is_blocked = hit.amount * (1 - def.block), true
        effects.burst(particles.sparks, eye + facing * 0.5, { direction = facing })
        show.sound(def, "block", eye)
        events.emit("blocked", self, hit)
    end,
    on_hurt = function(self)
        local def = self:weapon_def()
        if def and def.hurt_aborts_reload then handling.abort_reload(self, "hurt") end
    end,
    on_die = function(self)
        if self.mounted_gun and self.mounted_gun.alive then self.mounted_gun:send("gunner_died") end
        put_away(self)
        refresh(self)
        figure.pose(self, nil)
        remove_charges(self)
    end,
    on_destroy = remove_charges,
    on_revive = function(self)
        local def = self:weapon_def()
        if def then self.weapon.loaded = def.magazine end
        hold(self, self.weapon)
    end,
})

if common.is_first("weapons") then
    require("./weapons/machines")
    events.on("mods_loaded", function()
        for name, def in pairs(catalogue) do
            if def.kind == "weapon" and not strategies[def.strategy] then
                problems.note(name, "strategy", "names no firing strategy")
                def.strategy = "bullet"
            end
        end
        problems.report()
    end)
end

return weapons
