-- Objectives: what the players are to do, and how far they have come. All mods' objectives are in one list.
local common = require("@std/common")
local support = require("@std/missions/support")

---@class ObjectiveOptions
---@field text? string Words, or the id of a translation; by default the objective's id.
---@field args? table<string, string|number> Arguments for the translation.
---@field at? MissionPlace|MissionPlace[] What is marked. By default, those in `defeat`.
---@field count? number It is done when its progress comes to this.
---@field progress? number
---@field optional? boolean
---@field seconds? number It fails after so long. Cutscenes do not count.
---@field survive? boolean With `true`, it is done after its `seconds`, rather than failed.
---@field reach? number It is done when one of its players is within so many metres of `at`.
---@field defeat? Entity|string|(Entity|string)[] It is done when all of these are dead or destroyed.
---@field protect? Entity|string|(Entity|string)[] It fails when one of these is.
---@field player? Player Only this player has it.
---@field team? string Only this team's players have it.

---@class Objective: ObjectiveOptions
---@field id string
---@field key string The id with its mod's, as `mod_id:id`.
---@field status "active"|"done"|"failed"|"removed"
---@field ended? number When it was done or failed.
local Objective = {}
Objective.__index = Objective

local objectives = {}

local OPTIONS = {
    text = "text",
    args = "table",
    at = "places",
    count = "amount",
    progress = "amount",
    optional = "boolean",
    seconds = "amount",
    survive = "boolean",
    reach = "amount",
    defeat = "entities",
    protect = "entities",
    player = "any",
    team = "text",
}
local MOST, MOST_MARKS, SECONDS_LISTED_AFTER_END, INTERVAL = 256, 16, 6, 0.1

local shared = common.table("objectives")
shared.listed = shared.listed or {}
shared.by_key = shared.by_key or {}
local missions = common.table("missions")

---@param objective Objective
---@param player Player
---@return boolean
local function is_for(objective, player)
    if objective.player and objective.player ~= player then return false end
    return not objective.team or objective.team == (player.entity and player.entity.team or player.team)
end

---Positions go with entities, since a client sees no entity that is offline.
---@param objective Objective
---@return { position: vector, entity: Entity? }[]
local function marks_of(objective)
    local marks = {}
    for _, place in ipairs(objective.status == "active" and support.list(objective.at or objective.defeat) or {}) do
        local entity, position = support.entity(place), support.position(place)
        if position and (not entity or support.is_standing(entity)) then
            marks[#marks + 1] = { position = position, entity = entity }
            if #marks == MOST_MARKS then break end
        end
    end
    return marks
end

local function publish()
    for _, player in ipairs(game.players()) do
        local list = {}
        for _, objective in ipairs(shared.listed) do
            if is_for(objective, player) then
                list[#list + 1] = {
                    key = objective.key,
                    text = objective.text or objective.id,
                    args = objective.args,
                    status = objective.status,
                    optional = objective.optional,
                    count = objective.count,
                    progress = objective.progress,
                    seconds = objective.seconds and math.ceil(objective.seconds - 0.001),
                    ended = objective.ended,
                    marks = marks_of(objective),
                }
            end
        end
        player.shared.objectives = list[1] and list or nil
    end
end

---@param objective Objective
---@param status "done"|"failed"
local function finish(objective, status)
    if objective.status ~= "active" then return end
    objective.status, objective.ended = status, game.time
    publish()
    events.emit("objective_ended", objective, status)
end

---@param entities any
---@return integer
local function count_fallen(entities)
    local fallen = 0
    for _, entity in ipairs(entities) do
        if not support.is_standing(entity) then fallen = fallen + 1 end
    end
    return fallen
end

---@param objective Objective
---@return boolean
local function is_reached(objective)
    for _, player in ipairs(game.players()) do
        local entity = player.entity
        for _, mark in ipairs(entity and not entity.dead and is_for(objective, player) and marks_of(objective) or {}) do
            if entity and vector.magnitude(mark.position - entity.position) <= objective.reach then return true end
        end
    end
    return false
end

---@param objective Objective
local function judge(objective)
    if objective.defeat then objective.progress = count_fallen(objective.defeat) end
    if objective.protect and count_fallen(objective.protect) > 0 then
        finish(objective, "failed")
    elseif objective.count and objective.progress >= objective.count or objective.reach and is_reached(objective) then
        finish(objective, "done")
    elseif objective.seconds and objective.seconds < 0.001 then
        finish(objective, objective.survive and "done" or "failed")
    end
end

local function update()
    if not shared.listed[1] then return end
    -- Handlers of `objective_ended` may change the list.
    for _, objective in ipairs(table.clone(shared.listed)) do
        if objective.status == "active" then
            if objective.seconds and not missions.scene then
                objective.seconds = math.max(0, objective.seconds - INTERVAL)
            end
            judge(objective)
        elseif objective.ended and support.has_passed(objective.ended, SECONDS_LISTED_AFTER_END) then
            local index = table.find(shared.listed, objective)
            if index then table.remove(shared.listed, index) end
        end
    end
    publish()
end

---Checks options, and returns a copy with entities in place of their names.
---@param id string
---@param options ObjectiveOptions
---@param old table
---@return table
local function read(id, options, old)
    local what = "objective `" .. id .. "`"
    support.check(what, options, OPTIONS)
    local copy = table.clone(options)
    if copy.reach and not (copy.at or old.at) then error("`reach` of " .. what .. " needs a place, as `at`", 0) end
    for key, value in pairs(copy.args or {}) do
        if type(value) ~= "string" and type(value) ~= "number" then
            error(("`args.%s` of %s must be text or a number"):format(tostring(key), what), 0)
        end
    end
    copy.protect = copy.protect and support.entities(copy.protect)
    copy.defeat = copy.defeat and support.entities(copy.defeat)
    copy.count = copy.count or copy.defeat and #copy.defeat
    return copy
end

---Changes the options that are given.
---@param options ObjectiveOptions
function Objective:set(options)
    for key, value in pairs(read(self.id, options, self)) do
        self[key] = value
    end
    if self.count and self.progress >= self.count then finish(self, "done") end
    publish()
end

---Adds to its progress; 1 by default.
---@param amount? number
function Objective:advance(amount)
    if self.status ~= "active" then return end
    self:set({ progress = math.clamp(self.progress + (amount or 1), 0, self.count or math.huge) })
end

function Objective:complete() finish(self, "done") end

function Objective:fail() finish(self, "failed") end

---Takes it off the list, and forgets it.
function Objective:remove()
    if shared.by_key[self.key] ~= self then return end
    shared.by_key[self.key] = nil
    local index = table.find(shared.listed, self)
    if index then table.remove(shared.listed, index) end
    publish()
    if self.status ~= "active" then return end
    self.status = "removed"
    events.emit("objective_ended", self, "removed")
end

---Waits until it is over, and returns its status; or nothing, after `timeout` seconds.
---@param timeout? number
---@return "done"|"failed"|"removed"?
function Objective:wait(timeout)
    return support.wait_until(function() return self.status ~= "active" and self.status end, timeout)
end

---@param id string
---@return string
local function key_of(id)
    if type(id) ~= "string" then error("an objective's id must be text, not " .. type(id), 0) end
    return id:find(":", 1, true) and id or mod.id .. ":" .. id
end

---Returns this mod's objective of that id, or another's as `mod_id:id`, also after it has ended.
---@param id string
---@return Objective?
function objectives.get(id) return shared.by_key[key_of(id)] end

---Gives the players an objective, in place of any of the same id.
---@param id string
---@param options? ObjectiveOptions
---@return Objective
function objectives.add(id, options)
    local old = objectives.get(id)
    local objective = setmetatable(read(id, options or {}, {}), Objective)
    objective.id, objective.key, objective.status, objective.progress =
        id, key_of(id), "active", objective.progress or 0
    if old then old:remove() end
    if #shared.listed >= MOST then error(("there are %d objectives already; end or remove some"):format(MOST), 0) end
    support.keeper()
    shared.by_key[objective.key] = objective
    table.insert(shared.listed, objective)
    publish()
    events.emit("objective_added", objective)
    return objective
end

---Adds an objective, waits until it is over, and returns its status.
---@param id string
---@param options? ObjectiveOptions
---@return "done"|"failed"|"removed"?
function objectives.run(id, options) return objectives.add(id, options):wait() end

---Returns all mods' active objectives, oldest first.
---@return Objective[]
function objectives.active()
    local found = {}
    for _, objective in ipairs(shared.listed) do
        if objective.status == "active" then found[#found + 1] = objective end
    end
    return found
end

if common.is_first("objectives") then
    timer.every(INTERVAL, update)
    events.on("std:missions_cleared", function()
        for _, objective in ipairs(objectives.active()) do
            objective.status = "removed"
        end
        shared.listed, shared.by_key = {}, {}
        publish()
    end)
end

return objectives
