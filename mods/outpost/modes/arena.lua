-- What the match modes share: the arena, its fighters and its pickups. The numbers are in data/matches.toml.

local looks = require("../looks/people")
local match = require("@std/match")
local teams = require("@std/teams")

local arena = { at = require("../world/places").arena.at }

local tuning = assert(data.get("outpost_arena"))

world.class("fighter", { extends = "hero", components = { "ai" }, properties = assert(data.get("outpost_fighter")) })

---Spawns something at one of the arena's places.
---@param class string
---@param place string
---@param fields? table
---@return Entity
function arena.put(class, place, fields)
    local all = table.clone(fields or {})
    all.position, all.rotation = arena.at[place].position, arena.at[place].rotation
    return world.spawn(class, all)
end

---@param member Member
---@return string, table
local function outfit(member)
    local color = data.get("team_" .. member.team) and teams.color(member.team)
        or tuning.shirts[member.id % #tuning.shirts + 1]
    local fields = { model = looks.soldier({ shirt = color, headwear_color = color }) }
    if not member.player then
        fields.items, fields.endless_ammo = tuning.bot_kits[math.random(#tuning.bot_kits)], true
        fields.personality = tuning.skills[mod.settings.difficulty]
    end
    return "fighter", fields
end

---Lays out the arena and starts a match, by a section's rules and the player's settings.
---@param rules MatchRules
function arena.start(rules)
    local settings, section = mod.settings, assert(data.get(rules.section or "outpost_match"))
    weather.set(tuning.weather)
    weather.time_of_day = section.time_of_day
    for place, team in pairs(section.spawns) do
        arena.put("spawn_point", place, { team = team, radius = arena.at[place].radius })
    end
    for place, item in pairs(tuning.pickups) do
        arena.put("pickup_point", place, { item = item, respawn_delay = tuning.pickup_delay })
    end
    rules.choose_class, rules.size = outfit, settings.fighters
    if settings.score_limit > 0 then rules[section.score_limit and "score_limit" or "wins"] = settings.score_limit end
    if settings.time_limit > 0 then rules.time_limit = settings.time_limit end
    match.start(rules)
end

---Declares a mode in the arena, whose texts are `outpost-NAME` and `outpost-NAME-about`.
---@param name string
---@param on_start function
function arena.mode(name, on_start)
    local id = "outpost-" .. name:gsub("_", "-")
    game.mode(name, {
        title = id,
        description = id .. "-about",
        level = "arena",
        on_start = on_start,
        on_player_joined = match.join,
        on_player_left = match.keep_place,
    })
end

return arena
