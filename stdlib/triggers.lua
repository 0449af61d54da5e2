-- Trigger volumes: the class `trigger`. It has no body, so it notices passengers and offline entities too.
local support = require("@std/missions/support")

---@class TriggerOptions
---@field radius? number Of a sphere.
---@field size? vector|number[] Of a box, edge to edge, in place of the sphere. It turns with the trigger's yaw.
---@field who? "players"|"characters"|"any"
---@field only_team? string
---@field only_tag? string
---@field only_name? string
---@field timeout? number For `wait_near`.

local triggers = {}

local FILTERS = {
    radius = "amount",
    size = "point",
    who = { "players", "characters", "any" },
    only_team = "text",
    only_tag = "text",
    only_name = "text",
}
local NEAR_OPTIONS = table.clone(FILTERS)
NEAR_OPTIONS.timeout = "amount"
local INTERVAL = 0.1
-- A larger volume could have a player inside while its centre is offline.
local LARGE_RADIUS = 100

---Whether an entity only keeps the library's books. Those lie wherever they were spawned, mostly at the origin.
---@param entity Entity
---@return boolean
local function is_bookkeeping(entity)
    local name = entity.class:match("[^:]*$")
    return name == "graph" or name == "pending_respawn" or name:sub(1, 4) == "std_" and name ~= "std_projectile"
end

---@param filter table
---@param entity Entity
---@return boolean
local function is_wanted(filter, entity)
    return not entity.dead
        and not entity.is_trigger
        and (filter.who ~= "characters" or entity.stance ~= nil)
        and (not filter.only_team or entity.team == filter.only_team)
        and (not filter.only_name or entity.name == filter.only_name)
        and (not filter.only_tag or entity:has_tag(filter.only_tag))
        and not is_bookkeeping(entity)
end

---@param offset vector
---@param size vector
---@param yaw number
---@return boolean
local function is_in_box(offset, size, yaw)
    local cos, sin = math.cos(yaw), math.sin(yaw)
    return math.abs(offset.y) <= size.y / 2
        and math.abs(offset.x * cos - offset.z * sin) <= size.x / 2
        and math.abs(offset.x * sin + offset.z * cos) <= size.z / 2
end

---@param center vector
---@param volume TriggerOptions|Entity
---@param yaw number
---@return Entity[]
local function inside(center, volume, yaw)
    local size = volume.size and support.position(volume.size)
    local radius = size and vector.magnitude(size) / 2 or volume.radius or 0
    local found, candidates = {}, {}
    if (volume.who or "players") == "players" then
        for _, player in ipairs(game.players()) do
            candidates[#candidates + 1] = player.entity
        end
    else
        candidates = world.near(center, radius, { tag = volume.only_tag })
    end
    for _, entity in ipairs(candidates) do
        local offset = entity.position - center
        local is_in = vector.magnitude(offset) <= radius and (not size or is_in_box(offset, size, yaw))
        if is_in and is_wanted(volume, entity) then found[#found + 1] = entity end
    end
    return found
end

---Returns the entities whose centres are in a volume around a place, and that pass its filters.
---@param place MissionPlace
---@param options TriggerOptions
---@return Entity[]
function triggers.within(place, options)
    support.check("`within`", options, FILTERS)
    return inside(support.locate(place), options, 0)
end

---Waits until a player, or whoever the options ask for, is near a place. Returns them; or nothing, after `timeout`.
---@param place MissionPlace
---@param radius number
---@param options? TriggerOptions
---@return Entity?
function triggers.wait_near(place, radius, options)
    local volume = table.clone(options or {})
    volume.radius = radius
    support.check("`wait_near`", volume, NEAR_OPTIONS)
    local center, began = support.locate(place), game.time
    while true do
        center = support.position(place) or center
        local first = inside(center, volume, 0)[1]
        if first or volume.timeout and support.has_passed(began, volume.timeout) then return first end
        task.wait(INTERVAL)
    end
end

---Any of these may destroy the trigger.
---@param self Entity
---@param what string
---@param entity? Entity
local function announce(self, what, entity)
    if self.alive then self:send(what, entity) end
    if self.alive then self:broadcast(what, entity) end
    events.emit("trigger_" .. what, self, entity)
end

---@param self Entity
---@param entity Entity
local function welcome(self, entity)
    self.last_entered, self.entries = entity, self.entries + 1
    if self.once then self.enabled = false end
    for _, player in ipairs(self.notice and game.players() or {}) do
        if player.entity == entity then player:send("std:notice", self.notice) end
    end
    announce(self, "entered", entity)
end

---@param self Entity
local function look(self)
    local before = self.inside
    local now = self.enabled and inside(self.position, self, self.rotation.y) or {}
    if not (before[1] or now[1]) then return end
    if self.once then now = { now[1] } end
    self.inside = now
    local was_in, is_in = {}, {}
    for _, entity in ipairs(now) do
        is_in[entity] = true
    end
    for _, entity in ipairs(before) do
        was_in[entity] = true
        if not is_in[entity] then announce(self, "left", entity) end
    end
    for _, entity in ipairs(now) do
        if self.alive and not was_in[entity] then welcome(self, entity) end
    end
    if not now[1] then announce(self, "emptied") end
end

world.class("trigger", {
    properties = { radius = 5, who = "players", once = false, enabled = true, inside = {}, entries = 0 },
    is_trigger = true,
    update_interval = INTERVAL,
    on_update = look,
    on_offline_update = look,
    on_enable = function(self) self.enabled = true end,
    on_disable = function(self) self.enabled = false end,

    on_spawn = function(self)
        for key, kind in pairs(FILTERS) do
            local wanted = self[key] ~= nil and support.mismatch(self[key], kind)
            if wanted then
                local name = self.name or self.id
                self:destroy()
                error(("`%s` of trigger `%s` must be %s"):format(key, name, wanted), 0)
            end
        end
        local reach = self.size and vector.magnitude(support.locate(self.size)) / 2 or self.radius
        if reach > LARGE_RADIUS then self.can_switch_offline = false end
    end,

    ---Returns those who were inside when it last looked.
    occupants = function(self) return table.clone(self.inside) end,

    ---Waits until someone is inside, and returns them; or nothing, after `timeout` or if the trigger is destroyed.
    wait_enter = function(self, timeout)
        local entries = self.entries
        local function visitor()
            local has_fired = self.entries > entries or self.once and not self.enabled
            return self.inside[1] or has_fired and self.last_entered or nil
        end
        support.wait_until(function() return visitor() or not self.alive end, timeout)
        return visitor()
    end,

    ---Waits until nobody is inside, and returns `true`; or nothing, after `timeout`.
    wait_empty = function(self, timeout)
        return support.wait_until(function() return not self.alive or not self.inside[1] end, timeout)
    end,
})

return triggers
