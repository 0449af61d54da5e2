-- What a bot knows: its contacts, how aware it is of each, and the last clue.
local space = require("./space")
local teams = require("@std/teams")
local traits = require("./traits")

---Someone whom a bot has noticed.
---@class AiContact
---@field entity Entity
---@field awareness number From 0 to 1, at which the bot is sure.
---@field position vector Where it was last known to be.
---@field sensed_at number When that was.
---@field seen_at number When it was last in sight.
---@field seen_since number When it last came into sight.
---@field is_visible boolean
---@field exposure number
---@field searched? vector The last known place that it has been to.

---Something to look into.
---@class Clue
---@field position vector
---@field level number
---@field time number
---@field is_urgent boolean

---@class Stimulus
---@field kind? "sight"|"sound"|"hurt"|"body"|"danger"
---@field source? Entity
---@field position? vector
---@field strength? number
---@field radius? number
---@field seconds? number

local memory = { NEVER = -1e6 }

local SUSPICIOUS = 0.35
-- What has not been seen or felt can make it only this aware.
local UNSURE = 0.9
local MOST_CONTACTS = 5
local SECONDS_BEFORE_CALMING = 2
local SECONDS_WARY = 45
local SECONDS_BETWEEN_BARKS = 6

---@param bot Bot
---@param kind string
function memory.bark(bot, kind)
    local barks = bot.mind.barks
    if game.time < (barks[kind] or 0) then return end
    barks[kind] = game.time + SECONDS_BETWEEN_BARKS
    bot:send("bark", kind)
    events.emit("barked", bot, kind)
end

---@param mind Mind
---@param entity Entity
---@return AiContact?
function memory.find(mind, entity)
    for _, contact in ipairs(mind.contacts) do
        if contact.entity == entity then return contact end
    end
    return nil
end

---Returns the contact for an entity. A new one may take the place of the stalest.
---@param mind Mind
---@param entity Entity
---@return AiContact
local function contact_for(mind, entity)
    local contacts, stalest = mind.contacts, 1
    for index, contact in ipairs(contacts) do
        if contact.entity == entity then return contact end
        if contact.sensed_at < contacts[stalest].sensed_at then stalest = index end
    end
    local contact = {
        entity = entity,
        awareness = 0,
        position = entity.position,
        sensed_at = game.time,
        seen_at = memory.NEVER,
        seen_since = memory.NEVER,
        is_visible = false,
        exposure = 0,
    }
    contacts[#contacts < MOST_CONTACTS and #contacts + 1 or stalest] = contact
    return contact
end

---@param mind Mind
---@param position vector
---@param level number
---@param is_urgent boolean
local function suspect(mind, position, level, is_urgent)
    local clue = mind.clue
    if not clue then
        clue = { position = position, level = 0, time = game.time, is_urgent = false }
        mind.clue = clue
    end
    clue.position, clue.time, clue.is_urgent = position, game.time, clue.is_urgent or is_urgent
    clue.level = math.min(UNSURE, math.max(clue.level, level))
    if is_urgent then mind.wary_until = game.time + SECONDS_WARY end
end

---Adds to a bot's awareness of someone, and notes where they are.
---@param mind Mind
---@param entity Entity
---@param position vector
---@param gain number
---@return AiContact
function memory.notice(mind, entity, position, gain)
    local contact = contact_for(mind, entity)
    contact.awareness = math.min(1, contact.awareness + gain)
    contact.position, contact.sensed_at = position, game.time
    if contact.awareness >= SUSPICIOUS and contact.awareness < 1 and not mind.contact then
        suspect(mind, position, contact.awareness, false)
    end
    return contact
end

---@param bot Bot
---@param stimulus Stimulus
function memory.perceive(bot, stimulus)
    local mind, kind, strength = bot.mind, stimulus.kind or "sight", stimulus.strength or 1
    local source = stimulus.source
    if source and not source.alive then source = nil end
    local position = space.locate(stimulus.position or source)
    if not position then return end
    if kind == "danger" then
        mind.danger = { position = position, radius = stimulus.radius or 5, ends = game.time + (stimulus.seconds or 3) }
    elseif kind == "body" then
        suspect(mind, position, UNSURE, true)
        if not mind.contact then memory.bark(bot, "body") end
    elseif kind == "sound" then
        local contact = source and memory.find(mind, source)
        if contact and contact.awareness >= 1 then
            contact.position, contact.sensed_at = position, game.time
        else
            suspect(mind, position, (mind.clue and mind.clue.level or 0) + strength, strength >= 1)
        end
    elseif kind ~= "sight" and kind ~= "hurt" then
        error("a stimulus's `kind` must be sight, sound, hurt, body or danger, not " .. tostring(kind), 0)
    elseif source and source ~= bot and teams.relation(bot, source) ~= "ally" then
        memory.notice(mind, source, position, strength)
    elseif not source then
        suspect(mind, position, strength, strength >= 1)
    end
end

---Lets memories fade. Returns the contact that matters most among those it is sure of, and among the rest.
---@param bot Bot
---@param mind Mind
---@param dt number
---@return AiContact?
---@return AiContact?
local function fade(bot, mind, dt)
    local personality, contacts, now, position = traits.of(bot), mind.contacts, game.time, bot.position
    local best, best_cost, glimpse = nil, math.huge, nil
    for index = #contacts, 1, -1 do
        local contact = contacts[index]
        local entity, age = contact.entity, now - contact.sensed_at
        if age > (contact.awareness >= 1 and personality.memory or SECONDS_BEFORE_CALMING) then
            contact.awareness = math.min(contact.awareness, 0.999) - personality.calm_rate * dt
        end
        if contact.awareness <= 0 or not entity.alive or entity.dead or teams.relation(bot, entity) == "ally" then
            table.remove(contacts, index)
        elseif contact.awareness >= 1 then
            local cost = vector.magnitude(contact.position - position) + (contact.is_visible and 0 or 100 + age * 5)
            if contact == mind.contact then cost = cost * 0.6 end
            if mind.order and mind.order.to == entity then cost = cost * 0.3 end
            if cost < best_cost then
                best, best_cost = contact, cost
            end
        elseif not glimpse or contact.awareness > glimpse.awareness then
            glimpse = contact
        end
    end
    local clue = mind.clue
    if clue and now - clue.time > (clue.level >= SUSPICIOUS and personality.memory or SECONDS_BEFORE_CALMING) then
        clue.level = clue.level - personality.calm_rate * dt
        if clue.level <= 0 then mind.clue = nil end
    end
    return best, glimpse
end

---@param mind Mind
---@return boolean
function memory.has_clue(mind) return mind.clue ~= nil and mind.clue.level >= SUSPICIOUS end

---Chooses whom to fight, and shows the bot's state of mind in its replicated fields.
---@param bot Bot
---@param mind Mind
---@param dt number
function memory.update(bot, mind, dt)
    local old, was = mind.contact, bot.alertness
    local contact, glimpse = fade(bot, mind, dt)
    mind.contact = contact
    if contact then
        mind.clue, mind.wary_until = nil, game.time + SECONDS_WARY
    end
    local awareness = contact and 1 or math.max(glimpse and glimpse.awareness or 0, mind.clue and mind.clue.level or 0)
    local alertness = contact and "alert" or awareness >= SUSPICIOUS and "suspicious" or "calm"
    local focus = contact or glimpse
    bot.awareness, bot.alertness, bot.target = awareness, alertness, focus and focus.entity
    bot:set_fight_reason("alert", contact ~= nil)

    if old and old ~= contact and old.entity.dead and old.is_visible then memory.bark(bot, "kill") end
    if alertness == was then return end
    if contact then
        memory.bark(bot, "contact")
        events.emit("spotted", bot, contact.entity)
    elseif was == "calm" then
        memory.bark(bot, "suspicious")
    elseif alertness == "calm" and was == "suspicious" then
        memory.bark(bot, "all_clear")
    end
end

return memory
