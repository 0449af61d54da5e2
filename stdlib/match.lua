-- Rounds, teams, scores and respawns: `local match = require("@std/match")`.

local common = require("@std/common")
local items = require("@std/items")
local roster = require("./match/roster")
local rules = require("./match/rules")
local spawns = require("./match/spawns")
local state = require("./match/state")
local teams = require("@std/teams")

local match = { living_entity = state.living_entity }

-- Seconds between two steps, and between two orders to a bot.
local STEP, COMMAND = 0.1, 1

---@param self Entity
---@param phase "warm_up"|"play"|"over"
---@param seconds number?
local function enter(self, phase, seconds)
    self.phase, self.ends, self.is_changed = phase, seconds and game.time + seconds, true
    for _, member in ipairs(self.members) do
        local entity = state.living_entity(member)
        if entity then
            entity.invulnerable, member.protected_until = phase ~= "play", nil
            if entity.lock then entity:lock("match", phase ~= "play") end
        end
    end
end

---@param self Entity
local function begin_round(self)
    local is_new_match = not self.result or self.result.is_final
    self.round, self.result, self.feed = is_new_match and 1 or self.round + 1, nil, {}
    for _, side in ipairs(self.sides) do
        side.score, side.wins = 0, is_new_match and 0 or side.wins
    end
    for _, member in ipairs(self.members) do
        if member.entity and member.entity.alive then member.entity:destroy() end
        if is_new_match then
            member.score, member.kills, member.deaths = 0, 0, 0
        end
    end
    enter(self, "warm_up", self.rules.warm_up)
    roster.balance(self)
    for _, stake in ipairs(self.stakes) do
        if stake.alive then stake:send("reset") end
    end
    if self.rules.on_round then self.rules.on_round(self.round) end
    for _, member in ipairs(self.members) do
        spawns.spawn(self, member)
    end
end

---Ends the round, if one is being played.
---@param winner string? A team; `nil` for a draw.
---@param reason string? Text for the result, or the id of a translation.
function match.end_round(winner, reason)
    local self = state.need()
    local side = state.side(self, winner)
    if winner and not side then error(("the match has no team `%s`"):format(tostring(winner)), 2) end
    if self.phase ~= "play" then return end
    if side then side.wins = side.wins + 1 end
    local is_final = self.rules.wins <= 1 or side ~= nil and side.wins >= self.rules.wins
    self.result = { winner = winner, reason = reason, is_final = is_final }
    enter(self, "over", is_final and self.rules.pause or self.rules.pause / 2)
    state.publish(self)
    state.cue(self, winner, "won", winner and "lost" or "draw")
    events.emit("round_ended", winner, reason)
    if is_final then events.emit("match_ended", winner, reason) end
end

---Returns the team with the highest score; `nil` if several have it.
---@return string?
function match.leader()
    local leader, best = nil, -math.huge
    for _, side in ipairs(state.need().sides) do
        if side.score >= best then
            leader, best = side.score > best and side.name or nil, side.score
        end
    end
    return leader
end

---Scores for a team, or for a member and their team. At the limit, that wins the round.
---@param who Member|string
---@param points number
---@param own_points number? What the member gets on the scoreboard, if not the same.
function match.score(who, points, own_points)
    local self, member = state.need(), type(who) == "table" and who or nil
    local side = state.side(self, member and member.team or who --[[@as string]])
    if not (side or member) then error(("the match has no team `%s`"):format(tostring(who)), 2) end
    if type(points) ~= "number" or points ~= points then error("a score must be a number", 2) end
    if self.phase ~= "play" or not side then return end
    side.score, self.is_changed = side.score + points, true
    if member then member.score = member.score + (own_points or points) end
    local limit = self.rules.score_limit
    if limit > 0 and side.score >= limit then match.end_round(side.name, "std-match-by-score") end
end

---Puts a line in the feed. Its text gets `$name` from a member, and `$team`.
---@param text string
---@param who? Member|string Whom it is good news for.
---@param args? table More for its text.
function match.announce(text, who, args)
    local self, member = state.need(), type(who) == "table" and who or nil
    local team = member and member.team or who --[[@as string?]]
    state.add_news(self, { text = tostring(text), name = member and member.name, team = team, args = args })
    if team then state.cue(self, team, "good", "bad") end
end

---Gives a team its own line on what to do, in place of the rules' `goal`.
---@param team string
---@param text string?
function match.set_goal(team, text)
    local self = state.need()
    local side = state.side(self, team) or error(("the match has no team `%s`"):format(tostring(team)), 2)
    side.goal, self.is_changed = text, true
end

---@return ("warm_up"|"play"|"over")? # `nil` if no match is on.
function match.phase() return (state.current() or {}).phase end

---@param team string
---@return Side?
function match.team(team) return state.side(state.need(), team) end

---@param team string?
---@return Member[] # In the order in which they came.
function match.members(team)
    local members = {}
    for _, member in ipairs(state.need().members) do
        if not team or member.team == team then members[#members + 1] = member end
    end
    return members
end

---@param who Player|Entity
---@return Member?
function match.member(who)
    for _, member in ipairs(state.need().members) do
        if who and (member.player == who or member == who.match_member) then return member end
    end
    return nil
end

---Lets a player in, on the team with the fewest players, where a bot gives way; or back into the place that was kept.
---@param player Player
---@return Member
function match.join(player)
    local self = state.need()
    local member = match.member(player) or roster.add(self, player)
    member.away_until, self.is_changed = nil, true
    roster.fill(self)
    return member
end

---Keeps the team, score and character of a player who has gone, for the rules' `rejoin_time`.
---@param player Player
function match.keep_place(player)
    local self, member = state.need(), match.member(player)
    if not member then return end
    member.away_until, self.is_changed = game.time + self.rules.rejoin_time, true
end

---@param player Player
function match.leave(player)
    local member = match.member(player)
    if member then roster.remove(state.need(), member) end
end

---With no respawns, the last team standing wins.
---@param self Entity
local function check_survivors(self)
    local survivor, has_fallen = nil, false
    for _, member in ipairs(self.members) do
        if state.living_entity(member) then
            if survivor and survivor ~= member.team then return end
            survivor = member.team
        end
    end
    for _, member in ipairs(self.members) do
        has_fallen = has_fallen or member.team ~= survivor
    end
    if has_fallen then match.end_round(survivor, "std-match-by-survival") end
end

---@param self Entity
---@param member Member
local function tend(self, member)
    local entity = state.living_entity(member)
    if not entity then
        if self.rules.respawns and not member.respawn_at then
            member.respawn_at, self.is_changed = game.time + self.rules.respawn_delay, true
        end
        if member.respawn_at and game.time >= member.respawn_at then spawns.spawn(self, member) end
        return
    end
    if member.protected_until and game.time >= member.protected_until then
        entity.invulnerable, member.protected_until, self.is_changed = false, nil, true
    end
    if not member.player and entity.order and game.time >= (entity.commanded_at or -COMMAND) + COMMAND then
        entity.commanded_at = game.time
        entity:order(self.rules.choose_order and self.rules.choose_order(member) or { goal = "hunt" })
    end
end

---@param self Entity
local function play(self)
    for _, member in ipairs(self.members) do
        tend(self, member)
    end
    for _, stake in ipairs(self.stakes) do
        if stake.alive and self.phase == "play" then stake:send("match_step", STEP) end
    end
    if self.rules.on_update and self.phase == "play" then self.rules.on_update(STEP) end
    if not self.rules.respawns then check_survivors(self) end
    if self.phase == "play" and self.ends and game.time >= self.ends then
        match.end_round((self.rules.on_time_up or match.leader)(), "std-match-by-time")
    end
end

---@param self Entity
local function step(self)
    for index = #self.members, 1, -1 do
        local member = self.members[index]
        if member and member.away_until and game.time >= member.away_until then roster.remove(self, member) end
    end
    if self.phase == "over" and game.time >= self.ends then begin_round(self) end
    roster.fill(self)
    if self.phase == "warm_up" and game.time >= self.ends then
        enter(self, "play", self.rules.time_limit > 0 and self.rules.time_limit or nil)
        state.cue(self, nil, "start", "start")
        events.emit("round_started", self.round)
    end
    if self.phase == "play" then play(self) end
    if self.is_changed then state.publish(self) end
end

world.class("std_match", {
    can_switch_online = false,
    on_destroy = function(self)
        teams.set_friendly_fire(self.old_friendly_fire or 1)
        for _, spectator in ipairs(game.spectators()) do
            spectator.shared.match = nil
        end
        for _, member in ipairs(self.members) do
            if member.player then member.player.shared.match = nil end
        end
    end,
})

---Starts a match, which lasts until the mode ends. The spawn points should be there already.
---@param given MatchRules
function match.start(given)
    if state.current() then error("a match is on already; it ends with its mode", 2) end
    local read, sides, center, points = rules.read(given), {}, vector.zero, spawns.all()
    for index, name in ipairs(read.teams) do
        sides[index] = { name = name, title = teams.title(name), color = teams.color(name), score = 0, wins = 0 }
    end
    for _, point in ipairs(points) do
        center = center + point.position / #points
    end
    local self = world.spawn("std_match", { position = center, enlisted = 0 })
    self.rules, self.sides, self.members, self.stakes = read, sides, {}, {}
    for _, stake in ipairs(world.near(center, 1e7, { tag = "match_stake" })) do
        table.insert(self.stakes, stake)
    end
    table.sort(self.stakes, function(a, b) return a.id < b.id end)
    self.old_friendly_fire = teams.friendly_fire()
    teams.set_friendly_fire(read.friendly_fire)
    state.keep(self)
    -- The ground stays loaded for bots, wherever the players are.
    world.add_observer(self)
    begin_round(self)
    roster.fill(self)
    self:every(STEP, step, self)
end

---@param entity Entity
---@param hit Damage
local function count_death(entity, hit)
    local self, victim = state.current(), entity.match_member
    if not (self and victim and victim.entity == entity and self.phase == "play") then return end
    local attacker, points = hit.attacker, self.rules.kill_score
    local killer = attacker and attacker ~= entity and attacker.alive and attacker.match_member or nil
    local weapon = type(hit.weapon) == "string" and items.get(hit.weapon)
    victim.deaths = victim.deaths + 1
    state.add_news(self, {
        name = killer and killer.name,
        team = killer and killer.team,
        victim = victim.name,
        victim_team = victim.team,
        weapon = weapon and weapon.title or nil,
    })
    if killer and killer.team ~= victim.team then
        killer.kills = killer.kills + 1
        match.score(killer, points, math.max(points, #self.rules.teams > 0 and 1 or 0))
    elseif killer or attacker == entity then
        match.score(killer or victim, -points)
    end
    if self.rules.on_kill then self.rules.on_kill(victim, killer, hit) end
end

if common.is_first("match") then
    events.on("killed", count_death)
    -- Else a fall would be a way home.
    events.on("fell_out", function(entity)
        if entity.match_member and entity.kill and match.phase() == "play" then
            entity:kill({ amount = 0, kind = "fall" })
        end
    end)
    events.on("spectator_joined", function(spectator)
        spectator.shared.match = nil
        if state.current() then state.publish(state.need()) end
    end)
    events.on("weapon_fired", function(entity)
        local member = entity.match_member
        if member and member.protected_until and state.current() then member.protected_until = game.time end
    end)
end

return match
