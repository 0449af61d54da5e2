-- A match's rules: the defaults, then its section, then what the script gives.

---@class MatchRules
---@field section? string A data section with any of the other keys.
---@field class? string The class or archetype of the fighters.
---@field teams? string[] With none, each fights for themselves.
---@field size? integer Bots fill the match to so many fighters.
---@field names? string[] For bots.
---@field warm_up? number
---@field time_limit? number
---@field score_limit? number
---@field wins? integer The rounds that win the match.
---@field pause? number
---@field kill_score? number
---@field friendly_fire? number
---@field respawns? boolean
---@field respawn_delay? number
---@field spawn_protection? number
---@field rejoin_time? number Seconds for which `match.keep_place` keeps one.
---@field goal? string
---@field on_round? fun(round: integer)
---@field choose_class? fun(member: Member): string?, table?
---@field choose_order? fun(member: Member): Order?
---@field on_kill? fun(victim: Member, killer: Member?, hit: Damage)
---@field on_update? fun(dt: number)
---@field on_time_up? fun(): string?
---@field [string] any

local rules = { MOST_FIGHTERS = 64 }

local DEFAULTS = {
    class = "",
    teams = {},
    size = 0,
    names = { "Ash", "Birch", "Cobalt", "Dune", "Ember", "Flint", "Gale", "Heron", "Ivy", "Juno", "Kestrel", "Lark" },
    warm_up = 3,
    time_limit = 0,
    score_limit = 0,
    wins = 1,
    pause = 8,
    kill_score = 1,
    friendly_fire = 0,
    respawns = true,
    respawn_delay = 3,
    spawn_protection = 2,
    rejoin_time = 60,
    goal = "",
}
local HOOKS = { "on_round", "choose_class", "choose_order", "on_kill", "on_update", "on_time_up" }
local MOST_TEAMS = 4

---@param list table
---@return boolean
local function is_names(list)
    for key, name in pairs(list) do
        if type(name) ~= "string" or table.find(list, name) ~= key then return false end
    end
    return true
end

---@param given MatchRules
---@return table
function rules.read(given)
    if type(given) ~= "table" then error("`match.start` takes a table of rules", 3) end
    local section = given.section
    if section ~= nil and not (type(section) == "string" and data.get(section)) then
        error(("there is no section `%s`"):format(tostring(section)), 3)
    end
    local read = table.clone(section and data.get(section, DEFAULTS) or DEFAULTS)
    local function insist(is_right, key, wanted)
        if is_right then return end
        local where = section and given[key] == nil and "the section `" .. section .. "`" or "a match"
        error(("`%s` of %s must be %s"):format(key, where, wanted), 4)
    end

    for key, value in pairs(given) do
        local kind = table.find(HOOKS, key) and "function" or DEFAULTS[key] ~= nil and type(DEFAULTS[key])
        if not kind and key ~= "section" then error(("a match has no rule `%s`"):format(tostring(key)), 3) end
        insist(not kind or type(value) == kind, key, "a " .. tostring(kind))
        read[key] = value
    end
    for key, default in pairs(DEFAULTS) do
        if type(default) == "number" then insist(read[key] >= 0 and read[key] < 1e9, key, "a number, 0 or more") end
    end
    insist(read.class ~= "" or read.choose_class, "class", "the class or archetype of its fighters")
    insist(read.size <= rules.MOST_FIGHTERS, "size", "at most " .. rules.MOST_FIGHTERS)
    insist(is_names(read.names) and #read.names > 0, "names", "a list of different names")
    insist(is_names(read.teams) and #read.teams <= MOST_TEAMS, "teams", "up to " .. MOST_TEAMS .. " different names")
    return read
end

return rules
