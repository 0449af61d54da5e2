-- Caps on debris, by count and by age: `local limiter = require("@std/limiter")`.

---@class Limits
---@field count integer? The most entities; the oldest make room.
---@field age number? Seconds after which each is destroyed.

---@class LimiterNode
---@field entity Entity
---@field timer Handle?
---@field older LimiterNode?
---@field newer LimiterNode?

---@class Limiter
---@field limits Limits
---@field package nodes table<integer, LimiterNode> By the entity's id.
---@field package size integer
---@field package oldest LimiterNode?
---@field package newest LimiterNode?
local Limiter = {}
Limiter.__index = Limiter

local limiter = {}

---@type table<string, Limiter>
local limiters = {}

---@param entity Entity
---@return boolean
local function is_gone(entity) return not entity.alive and not entity.dormant end

---Lets go of an entity, which then stays. One that is not here is ignored.
---@param entity Entity
function Limiter:remove(entity)
    local node = self.nodes[entity.id]
    if not node then return end
    self.nodes[entity.id], self.size = nil, self.size - 1
    if node.timer then node.timer:cancel() end
    if node.older then
        node.older.newer = node.newer
    else
        self.oldest = node.newer
    end
    if node.newer then
        node.newer.older = node.older
    else
        self.newest = node.older
    end
end

---Returns how many entities it holds.
---@return integer
function Limiter:count()
    -- What is spawned as a mode ends is removed with no event.
    while self.oldest and is_gone(self.oldest.entity) do
        self:remove(self.oldest.entity)
    end
    return self.size
end

---Destroys the oldest until at most `count` are left.
---@param count integer
function Limiter:trim(count)
    while self.oldest and self.size > count do
        local entity = self.oldest.entity
        self:remove(entity)
        if entity.alive then entity:destroy() end
    end
end

---Takes an entity as the newest, also if it is here already, and returns it.
---@param entity Entity
---@return Entity
function Limiter:add(entity)
    if not entity.alive then return entity end
    self:remove(entity)
    local age = self.limits.age
    local node = { entity = entity, older = self.newest, timer = age and entity:after(age, entity.destroy, entity) }
    if self.newest then
        self.newest.newer = node
    else
        self.oldest = node
    end
    self.newest, self.nodes[entity.id], self.size = node, node, self.size + 1
    self:trim(self.limits.count or math.huge)
    return entity
end

---Returns this mod's limiter of a name, which saves know it by, and sets its limits.
---@param name string
---@param limits Limits A data section will do.
---@return Limiter
function limiter.new(name, limits)
    if type(name) ~= "string" or type(limits) ~= "table" or not (limits.count or limits.age) then
        error('a limiter needs a name and limits, as in limiter.new("shells", { count = 100, age = 20 })', 2)
    end
    for _, key in ipairs({ "count", "age" }) do
        local value = limits[key] or 0
        if type(value) ~= "number" or value < 0 then error("a limiter's `" .. key .. "` must be 0 or more", 2) end
    end
    limiters[name] = limiters[name] or setmetatable({ nodes = {}, size = 0 }, Limiter)
    limiters[name].limits = limits
    return limiters[name]
end

events.on("entity_destroyed", function(entity)
    for _, each in pairs(limiters) do
        each:remove(entity)
    end
end)

-- A load leaves out the classes that do not persist, with no event.
events.on("load_state", function()
    for _, each in pairs(limiters) do
        for _, node in pairs(each.nodes) do
            if is_gone(node.entity) then each:remove(node.entity) end
        end
    end
end)

return limiter
