-- Turn-based fights between characters: `local turns = require("@std/turns")`.
-- Players and AI steer as ever. Out of turn a character is locked, and in turn it pays for what it does.

local budget = require("./turns/budget")
local common = require("@std/common")
local teams = require("@std/teams")

local turns = {}

local RULES = {
    action_points = 6,
    distance_per_point = 2,
    fire_cost = 3,
    reload_cost = 2,
    use_cost = 1,
    jump_cost = 1,
    attack_time = 0.4,
    initiative_roll = 6,
    player_time = 0,
    bot_time = 8,
    bot_idle_time = 1.5,
    join_radius = 30,
    leave_radius = 50,
}
local shared, characters = common.table("turns"), common.table("characters")

---@return table
local function read_rules()
    local rules = assert(data.get("std_turns", RULES))
    if rules.distance_per_point <= 0 then error("`distance_per_point` of [std_turns] must be above 0", 0) end
    return rules
end

---@param entity Entity
---@return boolean
local function is_able(entity) return entity.alive and entity.online and not entity.dead end

---Whether any member that is no ally of this one is within reach of it.
---@param fight Entity
---@param entity Entity
---@return boolean
local function has_foe(fight, entity)
    for _, other in ipairs(fight.members) do
        if other ~= entity and is_able(other) and teams.relation(entity, other) ~= "ally" then
            if vector.magnitude(other.position - entity.position) <= fight.rules.leave_radius then return true end
        end
    end
    return false
end

---@param fight Entity
local function close_turn(fight)
    local turn = fight.turn
    if not turn then return end
    fight.turn, fight.current = nil, nil
    budget.close(turn)
    if not turn.entity.alive then return end
    turn.entity.action_points = 0
    turn.entity:lock("turn", true)
    turn.entity:send("turn_end", fight)
    events.emit("turn_ended", turn.entity, fight)
end

---@param fight Entity
---@param entity Entity
local function remove(fight, entity)
    if fight.current == entity then close_turn(fight) end
    local place = table.find(fight.members, entity)
    if not place then return end
    table.remove(fight.members, place)
    if place <= fight.index then fight.index = fight.index - 1 end
    if not entity.alive then return end
    entity:lock("turn", false)
    entity:set_fight_reason("turns", false)
    entity.fight, entity.action_points = nil, nil
end

---Drops those with no foe left, then begins the next turn, or ends the fight.
---@param fight Entity
local function advance(fight)
    for _, entity in ipairs(table.clone(fight.members)) do
        if not (is_able(entity) and has_foe(fight, entity)) then remove(fight, entity) end
    end
    if #fight.members == 0 then return fight:destroy() end
    fight.index = fight.index % #fight.members + 1
    if fight.index == 1 then fight.round = fight.round + 1 end
    local entity = fight.members[fight.index]
    entity:lock("turn", false)
    entity.action_points = entity.max_action_points or fight.rules.action_points
    fight.current, fight.turn = entity, budget.open(entity)
    entity:send("turn", fight)
    events.emit("turn_started", entity, fight)
end

---Adds a character to a fight, at its place by initiative.
---@param fight Entity
---@param entity Entity
function turns.join(fight, entity)
    if not entity.set_fight_reason then error(("`%s` is not a character"):format(tostring(entity.class)), 2) end
    if entity.fight == fight or not is_able(entity) then return end
    turns.leave(entity)
    entity.fight, entity.action_points = fight, 0
    entity.rolled_initiative = (entity.initiative or 10) + math.random() * fight.rules.initiative_roll
    local place = 1
    while fight.members[place] and fight.members[place].rolled_initiative >= entity.rolled_initiative do
        place = place + 1
    end
    table.insert(fight.members, place, entity)
    if place <= fight.index then fight.index = fight.index + 1 end
    entity:lock("turn", true)
    entity:set_fight_reason("turns", true)
end

---@param entity Entity
function turns.leave(entity)
    if entity.fight and entity.fight.alive then remove(entity.fight, entity) end
end

---Begins a fight, and returns it. Its first turn comes with the next update; destroy it to end it early.
---@param members Entity[]
---@return Entity
function turns.start(members)
    local fight = world.spawn("std_turn_fight", { rules = read_rules() })
    for _, entity in ipairs(members) do
        turns.join(fight, entity)
    end
    events.emit("fight_started", fight)
    return fight
end

---Ends a character's turn, if it is its turn.
---@param entity Entity
function turns.end_turn(entity)
    if entity.fight and entity.fight.current == entity then close_turn(entity.fight) end
end

---Pays for something of your own, and returns whether it could. Outside a fight all is free.
---@param entity Entity
---@param points number
---@return boolean
function turns.spend(entity, points)
    return not entity.fight or entity.fight.current == entity and budget.spend(entity, points)
end

---Sets whether fight mode near a player begins a turn-based fight, or joins the one there.
---@param is_on boolean
function turns.set_automatic(is_on) shared.is_automatic = is_on end

world.class("std_turn_fight", {
    properties = { members = {}, index = 0, round = 0 },
    priority = 100,
    can_switch_offline = false,
    on_update = function(self, dt)
        local current = self.current
        if current then
            local goes_on = is_able(current) and budget.update(self.turn, self.rules, dt)
            if not (goes_on and (self.turn.busy > 0 or has_foe(self, current))) then close_turn(self) end
        end
        if self.alive and not self.current then advance(self) end
    end,
    on_destroy = function(self)
        while #self.members > 0 do
            remove(self, self.members[#self.members])
        end
        events.emit("fight_ended", self)
    end,
})

---Draws those in fight mode near a player's character into its fight, which begins once one is an enemy.
---@param hero Entity
local function recruit(hero)
    local radius, found, has_enemy = read_rules().join_radius, { hero }, false
    for other in pairs(characters) do
        local is_free = other ~= hero and is_able(other) and not other.fight
        if is_free and other.fighting and vector.magnitude(other.position - hero.position) <= radius then
            local relation = teams.relation(hero, other)
            has_enemy = has_enemy or relation == "enemy"
            if relation ~= "neutral" then found[#found + 1] = other end
        end
    end
    if hero.fight then
        for _, other in ipairs(found) do
            turns.join(hero.fight, other)
        end
    elseif has_enemy then
        turns.start(found)
    end
end

---@param player Player
---@param fight Entity?
local function show(player, fight)
    if player:in_context("turns") ~= (fight ~= nil) then player:set_context("turns", fight ~= nil) end
    local entity = player.entity
    player.shared.turns = fight
            and entity
            and {
                round = fight.round,
                members = fight.members,
                current = fight.current,
                points = entity.action_points,
                max_points = entity.max_action_points or fight.rules.action_points,
            }
        or nil
end

if common.is_first("turns") then
    data.add("std_turns", RULES)
    input.context("turns", { label = "Turn-based fight", priority = 3 })
    input.action("end_turn", { label = "End turn", keys = { "enter", "pad_down" }, context = "turns" })
    input.on("end_turn", "started", function(player)
        if player.entity then turns.end_turn(player.entity) end
    end)

    timer.every(0.1, function()
        for _, player in ipairs(game.players()) do
            local hero = player.entity
            if shared.is_automatic and hero and hero.set_fight_reason and is_able(hero) then recruit(hero) end
            show(player, hero and hero.fight)
        end
    end)
end

return turns
