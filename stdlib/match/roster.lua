-- Who takes part: players, the bots that fill their places, and even teams.

local spawns = require("./spawns")
local state = require("./state")

local roster = {}

local LONE_COLOR = "#f4f1e8"

---Returns the teams with the fewest and the most, counting everyone or only players, and the gap between them.
---@param match Entity
---@param only_players? boolean
---@return string, string, number
local function extremes(match, only_players)
    local counts, names = {}, match.rules.teams
    for _, member in ipairs(match.members) do
        counts[member.team] = (counts[member.team] or 0) + ((member.player or not only_players) and 1 or 0)
    end
    local least, most = names[1], names[1]
    for _, name in ipairs(names) do
        if (counts[name] or 0) < (counts[least] or 0) then least = name end
        if (counts[name] or 0) > (counts[most] or 0) then most = name end
    end
    return least, most, (counts[most] or 0) - (counts[least] or 0)
end

---@param match Entity
---@return string
local function free_name(match)
    local names, taken = match.rules.names, {}
    for _, member in ipairs(match.members) do
        taken[member.name] = true
    end
    local index, name = 1, names[1]
    while taken[name] do
        name = names[index % #names + 1] .. (index >= #names and " " .. math.floor(index / #names) + 1 or "")
        index = index + 1
    end
    return name
end

---@param match Entity
---@param player Player?
---@return Member
function roster.add(match, player)
    match.enlisted, match.is_changed = match.enlisted + 1, true
    local name = player and player.name or free_name(match)
    local member = { id = match.enlisted, name = name, player = player, score = 0, kills = 0, deaths = 0 }
    if #match.rules.teams > 0 then
        member.team = extremes(match, player ~= nil)
    else
        member.team = "fighter_" .. member.id
        table.insert(match.sides, { name = member.team, title = name, color = LONE_COLOR, score = 0, wins = 0 })
    end
    table.insert(match.members, member)
    -- With no respawns, one who comes during a round waits for the next.
    if match.phase == "warm_up" or match.rules.respawns then spawns.spawn(match, member) end
    events.emit("member_joined", member)
    return member
end

---@param match Entity
---@param member Member
function roster.remove(match, member)
    table.remove(match.members, table.find(match.members, member))
    if #match.rules.teams == 0 then
        table.remove(match.sides, table.find(match.sides, state.side(match, member.team)))
    end
    if member.player then member.player.shared.match = nil end
    if member.entity and member.entity.alive then member.entity:destroy() end
    match.is_changed = true
    events.emit("member_left", member)
end

---Returns the last to come of a team's bots, or of its players.
---@param match Entity
---@param team string?
---@param is_player boolean
---@return Member?
local function newest(match, team, is_player)
    for index = #match.members, 1, -1 do
        local member = match.members[index]
        if (member.player ~= nil) == is_player and (not team or member.team == team) then return member end
    end
    return nil
end

---Adds and removes bots, until the match has its size and its teams are as even as bots can make them.
---@param match Entity
function roster.fill(match)
    local size, has_teams = math.floor(match.rules.size), #match.rules.teams > 0
    for _ = 1, #match.members do
        local most, gap = nil, 0
        if has_teams then
            local _, largest, lead = extremes(match)
            most, gap = largest, lead
        end
        local is_over = #match.members > size
        local bot = (is_over or gap > 1) and newest(match, most, false) or is_over and newest(match, nil, false)
        if not bot then break end
        roster.remove(match, bot)
    end
    for _ = #match.members + 1, size do
        roster.add(match)
    end
end

---Moves players from the team that has too many. It is for between rounds.
---@param match Entity
function roster.balance(match)
    while #match.rules.teams > 0 do
        local least, most, gap = extremes(match, true)
        if gap <= 1 then break end
        assert(newest(match, most, true)).team = least
    end
end

return roster
