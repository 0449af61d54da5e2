-- What the mission modules share: places, checked options, waits, and an entity that lasts as long as the mode.
local common = require("@std/common")

---@alias MissionPlace vector|number[]|Entity|string A point, three numbers, an entity, or an entity's name.

local support = {}

local shared = common.table("missions")
-- Times are sums of ticks, which round.
local HALF_TICK = 1 / 120

world.class("std_mission_keeper", {
    can_switch_online = false,
    on_destroy = function() events.emit("std:missions_cleared") end,
})

---Returns an entity that a change of mode destroys, and with it the timers and tasks that were started through it.
---@return Entity
function support.keeper()
    if not (shared.keeper and shared.keeper.alive) then shared.keeper = world.spawn("std_mission_keeper") end
    return shared.keeper
end

---@param value any
---@return boolean
function support.is_entity(value)
    return (type(value) == "table" or type(value) == "userdata") and value.alive ~= nil and value.id ~= nil
end

---@param value any
---@return boolean
local function is_finite(value) return type(value) == "number" and math.abs(value) < math.huge end

---@param value any
---@return boolean
local function is_point(value)
    if type(value) == "vector" then return is_finite(value.x + value.y + value.z) end
    return type(value) == "table"
        and #value == 3
        and is_finite(value[1])
        and is_finite(value[2])
        and is_finite(value[3])
end

---Returns the entity that a value is or names, if there is one.
---@param value any
---@return Entity?
function support.entity(value)
    if type(value) == "string" then return world.find(value) end
    return support.is_entity(value) and value or nil
end

---Returns where a place is now, or nothing for a name that no entity has.
---@param place any
---@return vector?
function support.position(place)
    if type(place) == "vector" then return place end
    local entity = support.entity(place)
    if entity then return entity.position end
    return is_point(place) and vector.create(place[1], place[2], place[3]) or nil
end

---Like `position`, but a place that is nowhere is an error.
---@param place any
---@return vector
function support.locate(place)
    return support.position(place) or error("`" .. tostring(place) .. "` is no point, entity or name of an entity", 0)
end

---Returns a list as it is, and one place or word as a list of one.
---@param value any
---@return any[]
function support.list(value)
    if type(value) == "table" and not support.is_entity(value) and not is_point(value) then return value end
    return { value }
end

---Returns the entities that a value stands for: one, a name, or a list of those.
---@param value any
---@return Entity[]
function support.entities(value)
    local found = {}
    for index, item in ipairs(support.list(value)) do
        found[index] = support.entity(item) or error("no entity is named `" .. tostring(item) .. "`", 0)
    end
    return found
end

---Whether an entity is neither dead nor destroyed. One whose mod is missing may yet return.
---@param entity Entity
---@return boolean
function support.is_standing(entity) return entity.dormant or (entity.alive and not entity.dead) end

---@param test fun(value: any): boolean
---@return fun(value: any): boolean
local function one_or_more(test)
    return function(value)
        for key, item in pairs(support.list(value)) do
            if type(key) ~= "number" or not test(item) then return false end
        end
        return true
    end
end

local function is_text(value) return type(value) == "string" end
local function is_thing(value) return is_text(value) or support.is_entity(value) end
local function is_place(value) return is_thing(value) or is_point(value) end

-- The types of options and of nodes' settings: a test, and what to call it.
local TYPES = {
    any = { function() return true end, "anything" },
    text = { is_text, "text" },
    texts = { one_or_more(is_text), "text, or a list of texts" },
    number = { is_finite, "a number" },
    amount = { function(value) return is_finite(value) and value >= 0 end, "a number, 0 or more" },
    boolean = { function(value) return type(value) == "boolean" end, "true or false" },
    table = { function(value) return type(value) == "table" end, "a table" },
    point = { is_point, "three numbers" },
    place = { is_place, "a point, an entity or an entity's name" },
    places = { one_or_more(is_place), "a point, an entity or an entity's name, or a list of them" },
    entities = { one_or_more(is_thing), "an entity or an entity's name, or a list of them" },
}
support.TYPES = TYPES

---Returns what a value should have been, unless it is of the type. A type may also be a list of the allowed words.
---@param value any
---@param kind string|string[]
---@return string?
function support.mismatch(value, kind)
    if type(kind) == "table" then
        return not table.find(kind, value) and "one of: " .. table.concat(kind, ", ") or nil
    end
    return not TYPES[kind][1](value) and TYPES[kind][2] or nil
end

---@param map table
---@return string
function support.keys(map)
    local keys = {}
    for key in pairs(map) do
        keys[#keys + 1] = tostring(key)
    end
    return #keys > 0 and table.concat(keys, ", ") or "none"
end

---Raises an error for an unknown option, or one of the wrong type.
---@param what string
---@param options any
---@param types table<string, string|string[]>
function support.check(what, options, types)
    if type(options) ~= "table" then error(("%s needs a table of options: %s"):format(what, support.keys(types)), 0) end
    for key, value in pairs(options) do
        if not types[key] then
            error(("%s has no option `%s`; it has %s"):format(what, tostring(key), support.keys(types)), 0)
        end
        local wanted = support.mismatch(value, types[key])
        if wanted then error(("`%s` of %s must be %s"):format(key, what, wanted), 0) end
    end
end

---Whether so many seconds have gone by since a time.
---@param since number
---@param seconds number
---@return boolean
function support.has_passed(since, seconds) return game.time - since >= seconds - HALF_TICK end

---Waits until `test` returns something, and returns that; or nothing, after `timeout` seconds. It asks at each tick.
---@param test fun(): any
---@param timeout? number
---@return any
function support.wait_until(test, timeout)
    if type(test) ~= "function" then error("`wait_until` needs a function to ask: function() return ... end", 0) end
    local began = game.time
    while true do
        local result = test()
        if result then return result end
        if timeout and support.has_passed(began, timeout) then return nil end
        task.wait()
    end
end

return support
