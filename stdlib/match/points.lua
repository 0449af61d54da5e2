-- Ground to take and hold: `local points = require("@std/match/points")`.

local match = require("@std/match")
local state = require("./state")
local teams = require("@std/teams")

local points = {}

local v = vector.create
local NEUTRAL = "#d8d8d0"
-- Metres above or below it that still count; what each further fighter adds to the pace, and the most that count.
local HEIGHT, HELP, CROWD = 4, 0.5, 3
local POSTS = 16

---@param self Entity
---@param team string|false
local function set_owner(self, team)
    self.owner, self.held = team, 0
    self.marker_color = team and teams.color(team) or NEUTRAL
    if self:get_slot("cloth") then self:set_slot("cloth", { color = self.marker_color }) end
    for index = 1, POSTS do
        local angle = index / POSTS * 2 * math.pi
        self:set_slot("post_" .. index, {
            shape = "cylinder",
            radius = 0.05,
            height = 1.4,
            offset = v(math.cos(angle), 0, math.sin(angle)) * self.radius,
            color = self.marker_color,
            glow = true,
        })
    end
end

---Returns the members on it, and whether they are of several teams.
---@param self Entity
---@return Member[], boolean
local function occupants(self)
    local inside, is_contested = {}, false
    for _, member in ipairs(state.need().members) do
        local entity = match.living_entity(member)
        local way = entity and entity.position - self.position
        if way and way.x ^ 2 + way.z ^ 2 <= self.radius ^ 2 and math.abs(way.y) <= HEIGHT then
            inside[#inside + 1] = member
            is_contested = is_contested or member.team ~= inside[1].team
        end
    end
    return inside, is_contested
end

---@param self Entity
---@param inside Member[]
---@param dt number
local function advance(self, inside, dt)
    local team = inside[1] and inside[1].team
    local pace = dt / math.max(self.capture_time, dt) * (1 + HELP * (math.clamp(#inside, 1, CROWD) - 1))
    if team and team ~= self.owner and (self.taker == team or not self.taker) then
        self.taker, self.progress = team, math.min(1, self.progress + pace)
    else
        self.progress = math.max(0, self.progress - pace)
        if self.progress == 0 then self.taker = false end
    end
    if self.progress < 1 then return end
    self.taker, self.progress = false, 0
    set_owner(self, team)
    for _, member in ipairs(inside) do
        match.score(member, 0, self.member_score)
    end
    match.announce("std-match-point-taken", team, { point = self.title })
    events.emit("point_captured", self, team)
end

world.class("capture_point", {
    tags = { "match_stake" },
    properties = { title = "A", radius = 5, capture_time = 5, team_score = 1, interval = 2, member_score = 2 },
    replicate = { "title", "radius", "owner", "taker", "progress", "is_contested" },
    marker = "flag",
    marker_known = true,
    can_switch_offline = false,
    relevance = "always",
    model = {
        parts = {
            { shape = "cylinder", radius = 0.04, height = 4, offset = v(0, 2, 0), color = "#d8d2c2" },
            { name = "cloth", size = v(1.4, 0.9, 0.03), offset = v(0.73, 3.5, 0) },
        },
    },
    on_spawn = function(self) self:send("reset") end,
    on_reset = function(self)
        self.taker, self.progress, self.is_contested = false, 0, false
        set_owner(self, false)
    end,
    on_match_step = function(self, dt)
        local inside, is_contested = occupants(self)
        self.is_contested = is_contested
        if is_contested then return end
        advance(self, inside, dt)
        self.held = self.held + dt
        if self.owner and self.held >= self.interval - dt / 2 then
            self.held = 0
            if match.team(self.owner) then match.score(self.owner, self.team_score) end
        end
    end,
})

---Returns a bot's order, for `choose_order`: it picks a near point that its team lacks, and stays until that is taken.
---@param member Member
---@return Order?
function points.choose_order(member)
    local bot = match.living_entity(member)
    if not bot then return nil end
    local function is_safe(point) return point.owner == member.team and not point.taker and not point.is_contested end
    if not (bot.wanted_point and bot.wanted_point.alive) or is_safe(bot.wanted_point) then
        local least = math.huge
        for _, point in ipairs(state.need().stakes) do
            if point.alive and point.capture_time and not is_safe(point) then
                local cost = vector.magnitude(point.position - bot.position) * (1 + math.random())
                if cost < least then
                    bot.wanted_point, least = point, cost
                end
            end
        end
    end
    local point = bot.wanted_point
    if not (point and point.alive) then return nil end
    if vector.magnitude(point.position - bot.position) > point.radius then
        return { goal = "go_to", to = point, radius = point.radius / 2, fight = "moving" }
    end
    return { goal = "guard", to = point, radius = point.radius * 0.7, leash = point.radius * 0.8 }
end

return points
