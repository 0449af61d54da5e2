-- Personalities and brains: the ready ones, and the data sections that change them or add more.
local common = require("@std/common")

---@class Personality
local PERSONALITY = {
    fov = 2.1,
    alert_fov = 3.4,
    sight_range = 60,
    notice_near = 0.3,
    notice_far = 4,
    night_sight = 0.4,
    crouch_sight = 0.5,
    motion_sight = 0.15,
    hearing = 1,
    calm_rate = 0.1,
    memory = 20,
    reaction_time = 0.45,
    turn_speed = 6,
    aim_time = 1.6,
    accuracy = 0.55,
    burst_time = 0.45,
    burst_pause = 0.8,
    courage = 0.8,
    preferred_range = 18,
    walk_factor = 0.45,
}

local PERSONALITIES = {
    soldier = {},
    recruit = {
        sight_range = 45,
        reaction_time = 0.8,
        aim_time = 2.4,
        accuracy = 0.3,
        burst_pause = 1.2,
        courage = 0.6,
    },
    veteran = { sight_range = 75, notice_far = 3, reaction_time = 0.3, aim_time = 1.1, accuracy = 0.75, courage = 1 },
    sniper = {
        fov = 1.4,
        sight_range = 130,
        notice_far = 6,
        aim_time = 3,
        accuracy = 0.95,
        burst_time = 0.1,
        burst_pause = 2,
        preferred_range = 90,
    },
    brute = { sight_range = 40, reaction_time = 0.3, courage = 1, preferred_range = 4 },
    civilian = { sight_range = 35, courage = 0 },
    player = {
        fov = 2.6,
        sight_range = 80,
        notice_near = 0.1,
        notice_far = 0.8,
        night_sight = 0.8,
        memory = 6,
        courage = 1,
    },
}

---@class Brain
---@field behaviors string[]
---@field weights table<string, number>
---@field leash number Metres that a fight may draw it from its post; 0 for any.
local BRAIN = { behaviors = { "idle" }, more = {}, weights = {}, leash = 0 }

local BRAINS = {
    soldier = {
        behaviors = {
            "guard",
            "patrol",
            "investigate",
            "search",
            "attack",
            "flank",
            "cover",
            "grenade",
            "man_gun",
            "flee",
            "evade",
        },
    },
    sentry = { behaviors = { "guard", "investigate", "search", "attack", "man_gun", "evade" }, leash = 0.5 },
    brute = { behaviors = { "guard", "patrol", "investigate", "search", "attack", "flee", "evade" } },
    civilian = { behaviors = { "idle", "patrol", "flee", "evade" } },
}

-- These divide, and these are shares.
local POSITIVE =
    { "sight_range", "notice_near", "notice_far", "aim_time", "turn_speed", "walk_factor", "preferred_range" }
local SHARES = { "night_sight", "crouch_sight", "accuracy", "courage", "walk_factor" }

local MOST_PROBLEMS = 20

local problems = {}

local traits = {
    ---@type table<string, Personality>
    personalities = common.table("ai_personalities"),
    ---@type table<string, Brain>
    brains = common.table("ai_brains"),
}

---@param section string
---@param key string
---@param problem string
local function complain(section, key, problem)
    local origin = data.origin(section, key)
    local place = origin and origin.file .. ":" .. origin.line .. ": " or ""
    if #problems < MOST_PROBLEMS then
        table.insert(problems, place .. "`" .. key .. "` of [" .. section .. "] " .. problem)
    end
end

---@param set table<string, any>
---@return string
function traits.names(set)
    local names = {}
    for name in pairs(set) do
        names[#names + 1] = name
    end
    return table.concat(names, ", ")
end

---Fills `into` from the ready ones and from every section `KIND_NAME`.
---@param kind string
---@param into table<string, table>
---@param defaults table
---@param ready table<string, table>
---@param mend fun(section: string, values: table, fallback: table)
local function read_all(kind, into, defaults, ready, mend)
    local function read(name)
        local section = kind .. "_" .. name
        local written = data.get(section) or {}
        local base = written.base or (ready[name] and name or "soldier")
        if not ready[base] then
            complain(section, "base", "must be one of " .. traits.names(ready))
            base = "soldier"
        end
        local fallback, values = table.clone(defaults), {}
        for key, value in pairs(ready[base]) do
            fallback[key] = value
        end
        for key in pairs(written) do
            if defaults[key] == nil and key ~= "base" then
                complain(section, key, "is unknown; the keys are base, " .. traits.names(defaults))
            end
        end
        local typed = assert(data.get(section, fallback))
        for key in pairs(defaults) do
            values[key] = typed[key]
        end
        mend(section, values, fallback)
        into[name] = values
    end
    for name in pairs(ready) do
        read(name)
    end
    for _, section in ipairs(data.sections()) do
        local name = string.match(section, "^" .. kind .. "_(.+)")
        local written = name and not ready[name] and data.get(section)
        -- An archetype or an item may happen to have such a name.
        if written and not (written.class or written.kind or written.like) then read(name) end
    end
end

---@param section string
---@param values table
---@param fallback table
local function mend_personality(section, values, fallback)
    local function insist(key, is_good, problem)
        if is_good then return end
        complain(section, key, problem)
        values[key] = fallback[key]
    end
    for key, value in pairs(values) do
        insist(key, value >= 0 and value <= 10000, "must be from 0 to 10000")
    end
    for _, key in ipairs(POSITIVE) do
        insist(key, values[key] > 0, "must be above 0")
    end
    for _, key in ipairs(SHARES) do
        insist(key, values[key] <= 1, "must be from 0 to 1")
    end
end

---Reads the data, once all mods have added their behaviours.
---@param behaviors table<string, Behavior>
function traits.load(behaviors)
    read_all("personality", traits.personalities, PERSONALITY, PERSONALITIES, mend_personality)
    read_all("brain", traits.brains, BRAIN, BRAINS, function(section, values)
        local names, weights = {}, {}
        for _, key in ipairs({ "behaviors", "more" }) do
            for _, name in ipairs(values[key]) do
                if behaviors[name] and behaviors[name].score then
                    names[#names + 1] = name
                else
                    complain(section, key, "has `" .. tostring(name) .. "`, which is no behaviour with a `score`")
                end
            end
        end
        for name, weight in pairs(values.weights) do
            if behaviors[name] and type(weight) == "number" then
                weights[name] = weight
            else
                complain(section, "weights", "must give numbers to behaviours, and has `" .. name .. "`")
            end
        end
        values.behaviors, values.weights = names, weights
    end)
    local text = table.concat(problems, "\n")
    table.clear(problems)
    if text ~= "" then error("mistakes in bots' data:\n" .. text, 0) end
end

---@param bot Bot
---@return Personality
function traits.of(bot) return traits.personalities[bot.personality] or traits.personalities.soldier end

---@param bot Bot
---@return Brain
function traits.brain_of(bot) return traits.brains[bot.brain] or traits.brains.soldier end

return traits
