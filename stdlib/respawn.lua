-- Brings single entities back after they are destroyed: `local respawn = require("@std/respawn")`.
-- It gives the calling mod the component `respawns`, and the class `pending_respawn` for those that are waiting.

---@class Respawn
---@field mod string The mod that looks after it.
---@field seconds number
---@field what string A class or an archetype.
---@field fields table

local respawn = {}

---Copies plain tables. Entities and other objects stay themselves.
---@param value any
---@param copies table<table, table> Those made so far, so that rings end.
---@return any
local function copy(value, copies)
    if type(value) ~= "table" or getmetatable(value) then return value end
    if not copies[value] then
        copies[value] = {}
        for key, item in pairs(value) do
            copies[value][key] = copy(item, copies)
        end
    end
    return copies[value]
end

---Whether a value leads back to an entity. A character's working state does, and would steer the next by the last.
---@param value any
---@param entity Entity
---@param seen table<table, boolean>
---@return boolean
local function leads_to(value, entity, seen)
    if type(value) ~= "table" or getmetatable(value) or seen[value] then return value == entity end
    seen[value] = true
    for _, item in pairs(value) do
        if leads_to(item, entity, seen) then return true end
    end
    return false
end

---Has a new entity appear `seconds` after this one is destroyed, with the name, place and fields that it has now. The
---new one respawns too.
---@param entity Entity
---@param seconds number
---@param what string? The class or archetype to spawn; by default the entity's class.
function respawn.enable(entity, seconds, what)
    if type(seconds) ~= "number" or seconds < 0 then error("a respawn's delay must be seconds, 0 or more", 2) end
    if not entity.alive then error("only a living entity can be made to respawn", 2) end
    local fields = { name = entity.name, position = entity.position, rotation = entity.rotation }
    entity.respawn_plan = nil
    for key, value in pairs(entity) do
        if not leads_to(value, entity, {}) then fields[key] = value end
    end
    ---@type Respawn
    entity.respawn_plan = { mod = mod.id, seconds = seconds, what = what or entity.class, fields = copy(fields, {}) }
end

---Lets an entity be destroyed for good.
---@param entity Entity
function respawn.disable(entity) entity.respawn_plan = nil end

---@param point Entity
local function bring_back(point)
    ---@type Respawn
    local plan = point.plan
    point:destroy()
    local fields = copy(plan.fields, {})
    fields.respawn_plan = plan
    world.spawn(plan.what, fields)
end

-- The timer belongs to an entity so that a change of mode ends it.
world.class("pending_respawn", {
    on_spawn = function(self) self:after(self.plan.seconds, bring_back, self) end,
})

world.component("respawns", {
    properties = { respawn_delay = 30 },
    on_spawn = function(self)
        if not self.respawn_plan then respawn.enable(self, self.respawn_delay, self.respawn_as) end
    end,
})

events.on("entity_destroyed", function(entity)
    local plan = entity.respawn_plan
    if type(plan) == "table" and plan.mod == mod.id then
        world.spawn("pending_respawn", { position = plan.fields.position, plan = plan })
    end
end)

return respawn
