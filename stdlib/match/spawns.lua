-- Where fighters and items appear.

local humanoid = require("@std/humanoid")
local items = require("@std/items")
local players = require("@std/players")
local state = require("./state")
local teams = require("@std/teams")
require("@std/inventory")

local spawns = {}

local v = vector.create
local EYE, HOVER = v(0, 1.5, 0), v(0, 0.5, 0)
-- Metres from the nearest enemy beyond which all points are as good, and what being in sight takes off.
local SAFE, SEEN = 35, 0.4
local SOLID = { static = true }
local WHOLE_WORLD = 1e7

world.class("spawn_point", { tags = { "spawn_point" }, properties = { radius = 1 } })

---@param self Entity
local function restock(self)
    if self.pickup and self.pickup.alive then
        self.due = game.time + self.respawn_delay
    elseif game.time >= self.due then
        self.pickup = world.spawn("pickup", { item = self.item, count = self.count, position = self.position + HOVER })
        self.due = game.time + self.respawn_delay
    end
end

world.class("pickup_point", {
    properties = { item = "", count = 0, respawn_delay = 20, due = 0 },
    can_switch_online = false,
    on_spawn = function(self)
        items.need(self.item)
        restock(self)
        self:every(1, restock, self)
    end,
})

---@return Entity[]
function spawns.all() return world.near(vector.zero, WHOLE_WORLD, { tag = "spawn_point" }) end

---@param match Entity
---@param point Entity
---@param team string
---@return number
local function safety(match, point, team)
    local least, eye = SAFE, point.position + EYE
    for _, member in ipairs(match.members) do
        local enemy = member.team ~= team and state.living_entity(member)
        local distance = enemy and vector.magnitude(enemy.position - eye)
        if enemy and distance and distance * SEEN < least then
            local is_hidden = distance > 1 and physics.raycast(eye, enemy.position - eye, distance, SOLID)
            least = math.min(least, is_hidden and distance or distance * SEEN)
        end
    end
    return least
end

---Returns the team's point that is safest, or one of the safest.
---@param match Entity
---@param team string
---@return Entity?
function spawns.choose(match, team)
    local best, most = nil, -math.huge
    for _, point in ipairs(spawns.all()) do
        if not point.team or point.team == team or #match.rules.teams == 0 then
            local worth = safety(match, point, team) * (1 + math.random() * 0.2)
            if worth > most then
                best, most = point, worth
            end
        end
    end
    return best
end

---Gives a member a new entity. A corpse stays, and a living one goes.
---@param match Entity
---@param member Member
function spawns.spawn(match, member)
    local rules, old = match.rules, state.living_entity(member)
    if old then old:destroy() end
    member.entity, member.respawn_at, match.is_changed = nil, nil, true

    local class, given
    if rules.choose_class then
        class, given = rules.choose_class(member)
    end
    local point, fields = spawns.choose(match, member.team), table.clone(given or {})
    fields.team, fields.title, fields.can_switch_offline = member.team, member.name, false
    fields.position = point and point.position or match.position
    local entity
    if member.player then
        entity = players.spawn(member.player, class or rules.class, { position = fields.position, fields = fields })
    else
        entity = world.spawn(class or rules.class, fields)
    end
    players.place(entity, point or match.position)
    if #rules.teams > 0 and entity:get_slot("band") then humanoid.set_band(entity, teams.color(member.team)) end

    member.entity, entity.match_member, entity.invulnerable = entity, member, true
    member.protected_until = game.time + rules.spawn_protection
    if entity.lock then entity:lock("match", match.phase ~= "play") end
    events.emit("member_spawned", member, entity)
end

return spawns
