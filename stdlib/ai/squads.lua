-- Squads, and the dispatcher that runs each once a second: shared sightings, roles, alarms, travel and offline fights.
local memory = require("./memory")
local offline = require("./offline")
local orders = require("./orders")
local space = require("./space")
local teams = require("@std/teams")
local traits = require("./traits")

---@class Squad: Entity
---@field team? string
---@field spawns string|string[]
---@field radius number
---@field roster Bot[]
---@field alarm_range number
---@field alarm_delay number
---@field travels boolean
---@field rest number
---@field place? Entity Where it is, or is going.
---@field foe? Squad Whom it is fighting offline.
---@field missions Order[] Its orders from scripts that have yet to end, oldest first.
---@field errand? Order What it does of its own accord.

local squads = {}

local ROLES = { "assault", "flank", "support" }
local SECONDS = 1
local SECONDS_BETWEEN_ALARMS = 30
local SECONDS_AT_AN_ALARM = 45
local SKIRMISH_RANGE = 50
local MOST_SPAWNS = 64
local SQUADS, PLACES = { tag = "squad" }, { tag = "place" }
local EVERYWHERE = 1e6

---@param value any
---@return any[]
local function as_list(value) return type(value) == "table" and value or { value } end

---Returns the squad of that name, or `nil`.
---@param name string
---@return Squad?
function squads.find(name)
    local found = world.find(name)
    if found and found.roster then
        return found --[[@as Squad]]
    end
    for _, squad in ipairs(found and world.near(found.position, EVERYWHERE, SQUADS) or {}) do
        if squad.name == name then
            return squad --[[@as Squad]]
        end
    end
    return nil
end

---@param self Squad
---@return Bot[]
local function members(self)
    local living = {}
    for _, bot in ipairs(self.roster) do
        if bot.alive and not bot.dead and bot.mind.squad == self then living[#living + 1] = bot end
    end
    return living
end

---Puts a bot in the squad that its field `squad` gives, by name or as an entity.
---@param bot Bot
function squads.join(bot)
    local wanted = bot.squad
    local squad = wanted
    if type(wanted) == "string" then
        squad = squads.find(wanted) or world.spawn("squad", { name = wanted, position = bot.position })
    end
    bot.mind.squad, bot.mind.joined, bot.mind.role = squad, wanted, nil
    if not squad then return end
    if type(squad) == "number" or type(squad) == "boolean" or not squad.roster then
        bot.mind.squad = nil
        return log.error("the `squad` of a " .. bot.class .. " must be a name or a squad, not " .. tostring(squad))
    end
    if not squad.alive then return end
    if not table.find(squad.roster, bot) then table.insert(squad.roster, bot) end
    squad.team, squad.is_defeated = squad.team or bot.team, false
end

---Gives each member its own copy of an order.
---@param self Squad
---@param wish Order
---@param is_errand? boolean Leaves out those who have an order from a script, or must keep their post.
---@return Order
local function hand_out(self, wish, is_errand)
    local order, living = orders.copy(wish), members(self)
    local own = table.clone(wish)
    -- They cannot all stand on one spot.
    if own.goal == "go_to" then own.radius = own.radius or (2 + #living * 0.5) end
    if own.goal == "guard" then own.radius = own.radius or (2 + #living) end
    order.parts = {}
    for _, bot in ipairs(living) do
        local held = bot.mind.order
        local is_tied = (held and not held.is_errand) or bot.vehicle or traits.brain_of(bot).leash > 0
        if not (is_errand and is_tied) then
            local part = assert(orders.give(bot, own))
            part.is_errand = is_errand
            table.insert(order.parts, part)
        end
    end
    return order
end

---Returns how a squad's order has ended: done if any member did it, once none is at it.
---@param order Order
---@return "done"|"failed"|"cancelled"|nil
local function outcome(order)
    local result = "failed"
    for _, part in ipairs(order.parts) do
        if not part.result then return nil end
        if result ~= "done" and part.result ~= "failed" then result = part.result end
    end
    return result
end

---Tells all of them what one of them sees. Returns it.
---@param living Bot[]
---@return AiContact?
local function share(living)
    local news
    for _, bot in ipairs(living) do
        local contact = bot.online and bot.mind.contact
        if contact and contact.entity.alive and (not news or contact.sensed_at > news.sensed_at) then news = contact end
    end
    if not news or game.time - news.sensed_at > SECONDS * 2 then return nil end
    for index, bot in ipairs(living) do
        local mind = bot.mind
        mind.role = bot.role or ROLES[(index - 1) % #ROLES + 1]
        if bot.online and not (mind.contact and mind.contact.sensed_at >= news.sensed_at) then
            memory.notice(mind, news.entity, news.position, 1).sensed_at = news.sensed_at
        end
    end
    return news
end

---Returns the places that a road leads to from one, either way.
---@param place Entity
---@return Entity[]
local function roads_from(place)
    local function leads(from, to)
        return table.find(as_list(from.roads), to.name)
            or from:linked("way") == to
            or from:linked("way2") == to
            or from:linked("way3") == to
            or from:linked("way4") == to
    end
    local ends = {}
    for _, other in ipairs(world.near(place.position, EVERYWHERE, PLACES)) do
        if other ~= place and (leads(place, other) or leads(other, place)) then ends[#ends + 1] = other end
    end
    return ends
end

---Returns the next place on the way with fewest roads to another, or that place itself if no road leads there.
---@param from Entity
---@param to Entity
---@return Entity
local function next_toward(from, to)
    local queue, is_queued = { to }, { [to] = true }
    for _, place in ipairs(queue) do
        for _, other in ipairs(roads_from(place)) do
            if other == from then return place end
            if not is_queued[other] then
                queue[#queue + 1], is_queued[other] = other, true
            end
        end
    end
    return to
end

---Sends an idle squad on to its next place.
---@param self Squad
local function travel(self)
    local here = self.place and self.place.alive and self.place or world.near(self.position, EVERYWHERE, PLACES)[1]
    if not here then return end
    local goal, next_place = self.destination and world.find(self.destination), here
    if space.distance(self.position, here.position) <= here.radius + 10 then
        if self.arrived_at ~= here then
            self.arrived_at, self.leaves_at = here, game.time + self.rest
            if goal == here then self.destination = nil end
            return events.emit("squad_arrived", self, here)
        end
        if goal == here then
            self.destination = nil
            return
        elseif goal then
            next_place = next_toward(here, goal)
        else
            if game.time < self.leaves_at then return end
            local ends = roads_from(here)
            local back = #ends > 1 and table.find(ends, self.came_from)
            if back then table.remove(ends, back) end
            if #ends == 0 then return end
            next_place = ends[math.random(#ends)]
        end
        self.came_from = here
    end
    self.place = next_place
    self.errand = hand_out(self, { goal = "go_to", to = next_place, radius = next_place.radius, pace = "walk" }, true)
end

---@param living Bot[]
---@return boolean
local function are_away(living)
    for _, bot in ipairs(living) do
        if bot.online then return false end
    end
    return #living > 0
end

---Fights the nearest hostile squad, if both are offline. The older of the two deals both sides' blows.
---@param self Squad
---@param living Bot[]
local function skirmish(self, living)
    local old = self.foe
    self.foe = nil
    if not are_away(living) or not self.team then return end
    for _, other in ipairs(world.near(self.position, SKIRMISH_RANGE, SQUADS)) do
        ---@cast other Squad
        local foes = other.team and teams.relation(self.team, other.team) == "enemy" and members(other)
        if foes and are_away(foes) then
            self.foe = other
            if other.foe == self and other.id < self.id then return end
            if old ~= other and other.foe ~= self then events.emit("squads_met", self, other) end
            local ours, theirs = offline.strength(living), offline.strength(foes)
            offline.strike(living, ours, foes, SECONDS)
            if other.foe == self then offline.strike(foes, theirs, living, SECONDS) end
            return
        end
    end
end

---Calls the idle squads of a team and its allies to a place.
---@param position vector
---@param team string
---@param source? Entity
function squads.raise_alarm(position, team, source)
    if type(position) ~= "vector" or type(team) ~= "string" then
        error("an alarm takes a vector and a team's name", 2)
    end
    for _, squad in ipairs(world.near(position, EVERYWHERE, SQUADS)) do
        ---@cast squad Squad
        local is_free = squad ~= source and squad.team and not squad.missions[1] and not squad.engaged_at
        local distance = space.distance(squad.position, position)
        if is_free and distance <= squad.alarm_range and teams.relation(squad.team, team) == "ally" then
            local seconds = SECONDS_AT_AN_ALARM + distance / 4
            local wish = { goal = "hunt", to = position, radius = 15, seconds = seconds, keeps_post = true }
            squad.errand = hand_out(squad, wish, true)
        end
    end
    events.emit("alarm", position, team, source)
end

---@param self Squad
local function dispatch(self)
    local living = members(self)
    if #living == 0 and #self.roster > 0 and not self.is_defeated then
        self.is_defeated = true
        events.emit("squad_defeated", self)
        if not self.alive then return end
    end
    -- Not `while`: a handler may give a new order, which has failed already if no member lives.
    for _ = 1, #self.missions do
        local result = self.alive and self.missions[1] and outcome(self.missions[1])
        if not result then break end
        orders.announce(self, table.remove(self.missions, 1), result)
    end
    if #living == 0 or not self.alive then
        if self.alive then
            self.foe, self.engaged_at = nil, nil
        end
        return
    end
    self.roster, self.position = living, living[1].position
    if self.errand and outcome(self.errand) then self.errand = nil end

    local news, now = share(living), game.time
    self.engaged_at = news and (self.engaged_at or now)
    if news and self.team and now - self.engaged_at >= self.alarm_delay and now >= self.next_alarm then
        self.next_alarm = now + SECONDS_BETWEEN_ALARMS
        squads.raise_alarm(news.position, self.team, self)
    end
    skirmish(self, living)
    local is_idle = self.alive and not (news or self.foe or self.missions[1] or self.errand)
    if is_idle and (self.travels or self.destination) then travel(self) end
end

---Ends all of a squad's orders, and gives it another if there is one.
---@param self Squad
---@param result "failed"|"cancelled"
---@param order? Order
local function replace_missions(self, result, order)
    local old = self.missions
    self.missions = { order }
    for _, mission in ipairs(old) do
        orders.announce(self, mission, result)
    end
end

world.class("squad", {
    tags = { "squad" },
    properties = {
        spawns = {},
        radius = 3,
        roster = {},
        missions = {},
        alarm_range = 150,
        alarm_delay = 5,
        next_alarm = 0,
        travels = false,
        rest = 30,
    },
    members = members,
    on_spawn = function(self)
        local spawns = as_list(self.spawns)
        if #spawns > MOST_SPAWNS then error("a squad's `spawns` may list at most " .. MOST_SPAWNS, 0) end
        for index, kind in ipairs(spawns) do
            local position = self.position + space.heading(index / #spawns * 2 * math.pi) * self.radius
            local bot =
                world.spawn(kind, { position = position, rotation = self.rotation, team = self.team, squad = self })
            if not bot.mind then error("a squad's `spawns` has `" .. kind .. "`, which lacks the component `ai`", 0) end
            bot.mind.needs_ground = "below"
        end
        -- Squads that are made together still think in different ticks.
        self:after(self.id % 60 / 60, self.every, self, SECONDS, dispatch, self)
    end,
    ---@param self Squad
    ---@param wish? Order
    ---@return Order?
    order = function(self, wish)
        local problem = wish ~= nil and orders.mistake(wish)
        if problem then error(problem, 2) end
        local present = self.missions[1]
        if wish and present and not wish.queue and orders.is_same(present, wish) then return present end
        local order = wish and hand_out(self, wish)
        self.errand = nil
        if wish and wish.queue then
            table.insert(self.missions, order)
            return order
        end
        for _, bot in ipairs(wish and {} or members(self)) do
            orders.give(bot, nil)
        end
        replace_missions(self, "cancelled", order)
        return order
    end,
    ---@param self Squad
    on_destroy = function(self) replace_missions(self, "failed") end,
})

world.class("place", { tags = { "place" }, properties = { roads = {}, radius = 8 } })

return squads
