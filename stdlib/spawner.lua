-- Spawners: `require("@std/spawner")` gives the calling mod the class `spawner`, and the component `spawning` behind it.
-- A spawner is an entity whose fields are its table, so scripts, archetypes and levels can all make one.

---@class Spawner: Entity
---@field spawns string|string[] Classes or archetypes.
---@field weights number|number[] The chances of each; 1 where there is none.
---@field fields table Given to every creature.
---@field count integer How many live at once.
---@field total integer How many it ever makes; 0 for no end.
---@field radius number Metres around it, on the level, in which they appear.
---@field ground_height number If above 0, they appear this far over the ground, rather than at its own height.
---@field delay number Seconds between one and the next.
---@field respawn_delay number Seconds for which a dead one's place stays empty.
---@field wake_distance number Metres from an observer.
---@field leash number Metres that a creature may stray from its origin; 0 for any.
---@field enabled boolean
---@field awake boolean
---@field spawned integer How many it has made.
---@field members SpawnerMember[]
---@field vacancies number[] The time at which each dead one's place opens.
---@field next_spawn number

---@class SpawnerMember
---@field entity Entity
---@field origin vector
---@field has_strayed boolean?

local spawner = {}

-- It sleeps at this much of its wake distance, so that an observer on the border does not keep it switching.
local SLEEP_FACTOR = 1.2
local SECONDS_BETWEEN_LOOKS = 0.25
-- Times are sums of ticks, which round.
local HALF_TICK = 1 / 120
local AMOUNTS = { "count", "total", "radius", "ground_height", "delay", "respawn_delay", "wake_distance", "leash" }
local UP = vector.create(0, 1, 0)

---Data files give a list of one as the item alone.
---@param value any
---@return any[]
local function as_list(value) return type(value) == "table" and value or { value } end

---@param value any
---@return boolean
local function is_amount(value) return type(value) == "number" and value >= 0 end

---Returns what is wrong with a spawner's table, if anything is.
---@param self Spawner
---@return string?
local function mistake(self)
    for _, key in ipairs(AMOUNTS) do
        if not is_amount(self[key]) then return "`" .. key .. "` must be a number, 0 or more" end
    end
    if type(self.fields) ~= "table" then return "`fields` must be a table" end
    local kinds, weights, sum = as_list(self.spawns), as_list(self.weights), 0
    if #kinds == 0 then return "`spawns` must name a class or an archetype, or be a list of them" end
    if #weights > #kinds then return "there are more `weights` than `spawns`" end
    for index, kind in ipairs(kinds) do
        if type(kind) ~= "string" then return "`spawns` must hold only names of classes or archetypes" end
        if not is_amount(weights[index] or 1) then return "`weights` must be numbers, 0 or more" end
        sum = sum + (weights[index] or 1)
    end
    return sum == 0 and "one of the `weights` must be above 0" or nil
end

---@param self Spawner
---@return string
local function choose_kind(self)
    local kinds, weights = as_list(self.spawns), as_list(self.weights)
    local sum, chosen = 0, kinds[1]
    for index, kind in ipairs(kinds) do
        local weight = weights[index] or 1
        sum = sum + weight
        if math.random() * sum < weight then chosen = kind end
    end
    return chosen
end

---@param self Spawner
---@return vector
local function choose_place(self)
    local angle, distance = math.random() * 2 * math.pi, math.sqrt(math.random()) * self.radius
    local place = self.position + vector.create(math.cos(angle), 0, math.sin(angle)) * distance
    if self.ground_height == 0 then return place end
    -- That finds any slope of up to 45 degrees.
    local reach = self.radius + self.ground_height
    local ignore = spawner.creatures(self)
    table.insert(ignore, self)
    local hit = physics.raycast(place + UP * reach, -UP, 2 * reach, { ignore = ignore })
    return hit and hit.point + UP * self.ground_height or place
end

---@param self Spawner
---@return boolean
local function is_spent(self) return self.total > 0 and self.spawned >= self.total end

---Makes as many creatures as have a place and whose time has come.
---@param self Spawner
local function fill(self)
    local now = game.time + HALF_TICK
    while self.vacancies[1] and self.vacancies[1] <= now do
        table.remove(self.vacancies, 1)
    end
    while self.alive and self.enabled and #self.members + #self.vacancies < self.count do
        if is_spent(self) or self.next_spawn > now then return end
        local fields, origin = {}, choose_place(self)
        for key, value in pairs(self.fields) do
            fields[key] = value
        end
        fields.position, fields.spawner = origin, self
        local creature = world.spawn(choose_kind(self), fields)
        self.spawned, self.next_spawn = self.spawned + 1, game.time + self.delay
        table.insert(self.members, { entity = creature, origin = origin })
    end
end

---Gives up the dead. A dormant creature keeps its place, since its mod may return.
---@param self Spawner
local function count_dead(self)
    local members, before = self.members, #self.members
    for index = before, 1, -1 do
        local creature = members[index].entity
        if not creature.alive and not creature.dormant then
            table.remove(members, index)
            table.insert(self.vacancies, game.time + self.respawn_delay)
        end
    end
    if before > 0 and #members == 0 and is_spent(self) then
        self:send("cleared")
        if self.alive then self:broadcast("cleared") end
    end
end

---Asks a creature to go back, and puts it there if it will not, or if `at_once`.
---@param member SpawnerMember
---@param at_once boolean?
local function recall(member, at_once)
    local creature = member.entity
    if not creature.alive or creature.position == member.origin then return end
    local walks = creature.online and not at_once and creature:send("return", member.origin)
    if not walks and creature.alive then
        creature.velocity = vector.zero
        creature:teleport(member.origin)
    end
end

---@param self Spawner
---@param member SpawnerMember
local function watch(self, member)
    local creature = member.entity
    local has_strayed = self.leash > 0 and vector.magnitude(creature.position - member.origin) > self.leash
    -- One that has gone offline on its way back cannot walk any further.
    local is_stranded = not creature.online and (has_strayed or not self.awake)
    if is_stranded or has_strayed and not member.has_strayed then
        recall(member)
        has_strayed = has_strayed and creature.position ~= member.origin
    end
    member.has_strayed = has_strayed or nil
end

---@param self Spawner
---@param awake boolean
local function set_awake(self, awake)
    if awake == self.awake then return end
    self.awake = awake
    for _, member in ipairs(awake and {} or self.members) do
        recall(member)
    end
    if self.alive then self:send(awake and "wake" or "sleep") end
end

---Returns a spawner's living creatures, oldest first.
---@param self Spawner|Entity
---@return Entity[]
function spawner.creatures(self)
    local living = {}
    for _, member in ipairs(self.members) do
        if member.entity.alive then table.insert(living, member.entity) end
    end
    return living
end

world.component("spawning", {
    properties = {
        spawns = {},
        weights = {},
        fields = {},
        count = 1,
        total = 0,
        radius = 0,
        ground_height = 0,
        delay = 0,
        respawn_delay = 30,
        wake_distance = 100,
        leash = 0,
        enabled = true,
        awake = false,
        spawned = 0,
        members = {},
        vacancies = {},
        next_spawn = 0,
    },

    ---@param self Spawner
    on_spawn = function(self)
        local why = mistake(self)
        if why then
            self:destroy()
            error("this spawner is removed: " .. why, 0)
        end
        -- It looks for observers only while it is online.
        local border = console.get("switch_distance") * (1 - console.get("switch_factor"))
        if self.wake_distance > border then self.can_switch_offline = false end
    end,

    ---@param self Spawner
    on_update = function(self)
        local distance = world.observer_distance(self.position)
        set_awake(self, distance <= self.wake_distance * (self.awake and SLEEP_FACTOR or 1))
        count_dead(self)
        for _, member in ipairs(self.members) do
            watch(self, member)
        end
        if self.awake then fill(self) end
    end,

    ---@param self Spawner
    on_offline = function(self)
        set_awake(self, false)
        -- Nothing will look after them from now on, so those that nobody is near do not walk.
        for _, member in ipairs(self.members) do
            if world.observer_distance(member.entity.position) > self.wake_distance then recall(member, true) end
        end
    end,

    on_enable = function(self) self.enabled = true end,
    on_disable = function(self) self.enabled = false end,
})

world.class("spawner", { components = { "spawning" }, update_interval = SECONDS_BETWEEN_LOOKS })

return spawner
