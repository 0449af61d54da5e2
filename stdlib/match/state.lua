-- The match that is on, and what players are told of it.

local common = require("@std/common")

---@class Member One who takes part. It outlasts its entities.
---@field id integer
---@field name string
---@field team string With no teams, each has one to themselves.
---@field player? Player
---@field entity? Entity Living or dead.
---@field score number
---@field kills integer
---@field deaths integer
---@field respawn_at? number
---@field protected_until? number
---@field away_until? number While its player is away: when it loses its place.
---@field [string] any

---@class Side
---@field name string
---@field title string
---@field color string
---@field score number
---@field wins integer
---@field goal? string

local state = {}

local MOST_NEWS = 6
local shared = common.table("match")

---The state is on an entity, so that it ends with the mode.
---@return Entity?
function state.current() return shared.keeper and shared.keeper.alive and shared.keeper or nil end

---@return Entity
function state.need() return state.current() or error("no match is on: call `match.start` first", 3) end

---@param keeper Entity
function state.keep(keeper) shared.keeper = keeper end

---@param match Entity
---@param team string?
---@return Side?
function state.side(match, team)
    for _, side in ipairs(match.sides) do
        if side.name == team then return side end
    end
    return nil
end

---@param member Member
---@return Entity? # Its entity, while that lives.
function state.living_entity(member)
    local entity = member.entity
    return entity and entity.alive and not entity.dead and entity or nil
end

---@param match Entity
---@param line table
function state.add_news(match, line)
    line.time, match.is_changed = game.time, true
    table.insert(match.feed, line)
    if #match.feed > MOST_NEWS then table.remove(match.feed, 1) end
end

---Tells clients of a moment that deserves a sound: one kind for a team, and another for the rest.
---@param match Entity
---@param team string?
---@param ours string
---@param theirs string
function state.cue(match, team, ours, theirs)
    for _, member in ipairs(match.members) do
        if member.player then member.player:send("std:match_cue", member.team == team and ours or theirs) end
    end
end

---@param a table
---@param b table
---@return boolean
local function ranks_above(a, b)
    if a.score ~= b.score then return a.score > b.score end
    if a.kills ~= b.kills then return a.kills > b.kills end
    if a.deaths ~= b.deaths then return a.deaths < b.deaths end
    return a.id < b.id
end

---@param match Entity
function state.publish(match)
    match.is_changed = false
    local rules, board, stakes = match.rules, {}, {}
    for index, member in ipairs(match.members) do
        board[index] = {
            id = member.id,
            name = member.name,
            team = member.team,
            score = member.score,
            kills = member.kills,
            deaths = member.deaths,
            is_bot = not member.player,
            player = member.player and member.player.id,
            is_away = member.away_until ~= nil,
            entity = state.living_entity(member),
        }
    end
    table.sort(board, ranks_above)
    for _, stake in ipairs(match.stakes) do
        if stake.alive then stakes[#stakes + 1] = stake end
    end
    local overview = {
        phase = match.phase,
        ends = match.ends,
        round = match.round,
        score_limit = rules.score_limit,
        wins = rules.wins,
        has_teams = #rules.teams > 0,
        teams = match.sides,
        board = board,
        feed = match.feed,
        stakes = stakes,
        result = match.result,
        goal = "",
    }
    for _, spectator in ipairs(game.spectators()) do
        spectator.shared.match = overview
    end
    for _, member in ipairs(match.members) do
        if member.player then
            local own = table.clone(overview)
            own.id, own.team = member.id, member.team
            own.goal = assert(state.side(match, member.team)).goal or rules.goal
            own.respawn_at, own.protected_until = member.respawn_at, member.protected_until
            member.player.shared.match = own
        end
    end
end

return state
