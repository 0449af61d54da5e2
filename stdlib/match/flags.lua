-- Flags to steal and bring home: `local flags = require("@std/match/flags")`.

local match = require("@std/match")
local state = require("./state")
local teams = require("@std/teams")

local flags = {}

local v = vector.create
local CHEST, DOWN, SOLID = v(0, 0.9, 0), v(0, -1, 0), { static = true }
-- How far behind its carrier it is, and how many of a team's bots there are to each that stays with the flag.
local BEHIND, BOTS_TO_A_GUARD = 0.35, 4
local PATIENCE = 20

---@param team string
---@param is_own boolean
---@return Entity? # The team's flag; or else another's, and first the one that the team carries.
local function flag_of(team, is_own)
    local found
    for _, flag in ipairs(state.need().stakes) do
        if flag.alive and flag.home and (flag.team == team) == is_own then
            if not found or flag.carrier and flag.carrier.team == team then found = flag end
        end
    end
    return found
end

---@param self Entity
---@param status "home"|"dropped"
---@param position vector
local function plant(self, status, position)
    self:attach(nil)
    self:teleport(position)
    self.status, self.carrier, self.returns_at = status, false, game.time + self.return_time
end

---@param self Entity
---@param what "taken"|"dropped"|"returned"|"captured"
---@param member Member?
local function tell(self, what, member)
    if what ~= "dropped" then
        match.announce(member and "std-match-flag-" .. what or "std-match-flag-home", member or self.team)
    end
    events.emit("flag_" .. what, self, member)
end

---@param self Entity
local function carry(self)
    local carrier = self.carrier
    if not carrier.alive or carrier.dead or carrier.match_member.away_until then
        local ground = physics.raycast(self.position + CHEST, DOWN, 50, SOLID)
        plant(self, ground and "dropped" or "home", ground and ground.point or self.home)
        return tell(self, "dropped")
    end
    local own = flag_of(carrier.team, true)
    if own and own.status == "home" and vector.magnitude(carrier.position - own.home - CHEST) <= own.radius then
        plant(self, "home", self.home)
        tell(self, "captured", carrier.match_member)
        match.score(carrier.match_member, self.team_score, self.member_score)
    end
end

---@param self Entity
---@param member Member
---@param entity Entity
local function touch(self, member, entity)
    if member.team ~= self.team then
        self:teleport(entity.position - entity.forward * BEHIND - CHEST / 2)
        self.rotation = v(0, entity.rotation.y - math.pi / 2, 0)
        self:attach(entity)
        self.status, self.carrier, self.taken_at = "carried", entity, game.time
        tell(self, "taken", member)
    elseif self.status == "dropped" then
        plant(self, "home", self.home)
        match.score(member, 0, 1)
        tell(self, "returned", member)
    end
end

world.class("team_flag", {
    tags = { "match_stake" },
    properties = { radius = 2, team_score = 1, member_score = 5, return_time = 20, status = "home", carrier = false },
    replicate = { "team", "status", "carrier" },
    marker = "flag",
    marker_in_world = true,
    can_switch_offline = false,
    relevance = "always",
    model = {
        parts = {
            { shape = "cylinder", radius = 0.03, height = 2.6, offset = v(0, 1.3, 0), color = "#d8d2c2" },
            { name = "cloth", size = v(1.1, 0.7, 0.03), offset = v(0.58, 2.2, 0) },
        },
    },
    on_spawn = function(self)
        if type(self.team) ~= "string" then error("a flag needs a `team`", 0) end
        self.home, self.marker_color = self.position, teams.color(self.team)
        if self:get_slot("cloth") then self:set_slot("cloth", { color = self.marker_color }) end
    end,
    on_reset = function(self) plant(self, "home", self.home) end,
    on_match_step = function(self)
        if self.carrier then return carry(self) end
        if self.status == "dropped" and game.time >= self.returns_at then
            plant(self, "home", self.home)
            return tell(self, "returned")
        end
        for _, member in ipairs(state.need().members) do
            local entity = not (self.carrier or member.away_until) and match.living_entity(member)
            if entity and vector.magnitude(entity.position - self.position - CHEST) <= self.radius then
                touch(self, member, entity)
            end
        end
    end,
})

---Returns a bot's order, for `choose_order`: some guard, and the rest raid, escort the carrier and chase the thief.
---@param member Member
---@return Order?
function flags.choose_order(member)
    local bot, own, other = match.living_entity(member), flag_of(member.team, true), flag_of(member.team, false)
    if not (bot and own and other) then return nil end
    if other.carrier == bot then
        if own.status == "home" then
            return { goal = "go_to", to = own.home, radius = 1, pace = "sprint", fight = "moving" }
        end
        -- It waits at home for a while, and then ends a stalemate by going after the thief itself.
        if own.carrier and own.carrier.alive and game.time > own.taken_at + PATIENCE then
            return { goal = "attack", to = own.carrier }
        end
        return { goal = "go_to", to = own.carrier and own.home or own.position, radius = 1, fight = "moving" }
    end

    local is_guard = table.find(match.members(member.team), member) % BOTS_TO_A_GUARD == 0
    local is_nearer_own = vector.magnitude(own.position - bot.position)
        < vector.magnitude(other.position - bot.position)
    if own.status ~= "home" and (is_guard or is_nearer_own or other.carrier) then
        if own.carrier and own.carrier.alive then return { goal = "attack", to = own.carrier, pace = "sprint" } end
        return { goal = "go_to", to = own.position, radius = 1, pace = "sprint", fight = "moving" }
    end
    if is_guard then return { goal = "guard", to = own.home, radius = 9, facing = other.home } end
    if other.carrier and other.carrier.alive then return { goal = "follow", to = other.carrier, radius = 6 } end
    return { goal = "go_to", to = other.position, radius = 1, pace = "sprint", fight = "moving" }
end

return flags
