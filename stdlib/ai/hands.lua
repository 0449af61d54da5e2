-- Looking, aiming and the trigger. These go on whatever the legs do, so a bot can fight on its way.
local axes = require("@std/axes")
local space = require("./space")
local traits = require("./traits")

local hands = {}

local TAU = 2 * math.pi
-- The share of the way to where it wants to look that a bot turns in a tick, and the seconds that it trails by.
local TURN_SHARE, TRAIL = 0.25, 0.1
local CALM_TURN = 0.45
local ON_TARGET = 0.12
local SECONDS_BETWEEN_WOBBLES = 0.3
-- Until it has settled this far, its shots go wide on purpose: the target gets a warning.
local WARNING_SHOTS, WIDE = 0.35, 0.9
local SECONDS_FOR_A_TURN, SECONDS_BETWEEN_TURNS = 3, 0.6
local MAX_ATTACKERS = 3
local HEAD = space.UP * 0.5

---@param mind Mind
---@param way vector
local function look_along(mind, way)
    if space.distance(vector.zero, way) > 0.01 then mind.look = axes.rotation_of(way) end
end

---Turns the aim a tick's worth toward where the bot wants to look.
---@param bot Bot
---@param mind Mind
---@param dt number
function hands.turn(bot, mind, dt)
    local aim, look = bot.aim, mind.look
    local pitch, yaw = look.x - aim.x, axes.wrap(look.y - aim.y)
    local gap = math.abs(pitch) + math.abs(yaw)
    if gap < 0.002 then
        mind.look = nil
        return
    end
    local share = math.min(TURN_SHARE, mind.turn_speed * dt / gap)
    bot.aim = vector.create(aim.x + pitch * share, axes.wrap(aim.y + yaw * share), 0)
end

---Returns the data of a bot's weapon, unless it has none that it could fire.
---@param bot Bot
---@return table?
function hands.weapon(bot)
    local weapon = bot.weapon_def and bot.weapon
    if not weapon or weapon.status == "broken" then return nil end
    if weapon.status == "empty" and select(2, bot:ammo()) == 0 then return nil end
    return bot:weapon_def()
end

---Only so many attack one target at a time, and they take turns. Returns whether it is this bot's.
---@param bot Bot
---@param mind Mind
---@param target Entity
---@return boolean
local function has_turn(bot, mind, target)
    local now = game.time
    if mind.turn_on == target then
        if now < mind.turn_ends then return true end
        if now < mind.turn_ends + SECONDS_BETWEEN_TURNS and mind.is_contested then return false end
    end
    local turns, most = target.attack_turns or {}, target.max_attackers or MAX_ATTACKERS
    for index = #turns, 1, -1 do
        local other = turns[index]
        local held = other ~= bot and other.alive and not other.dead and other.mind
        if not held or held.turn_on ~= target or now >= held.turn_ends then table.remove(turns, index) end
    end
    target.attack_turns = turns
    if #turns >= most then return false end
    turns[#turns + 1] = bot
    mind.turn_on, mind.turn_ends, mind.is_contested = target, now + SECONDS_FOR_A_TURN, #turns == most
    return true
end

---Returns how far from the mark the next shots go.
---@param mind Mind
---@param personality Personality
---@param direction vector
---@param distance number
---@param speed number
---@return vector
local function wobble(mind, personality, direction, distance, speed)
    local steady = (1 - personality.accuracy) * (0.5 + distance * 0.035) * (1 + math.min(speed, 8) * 0.1)
    local size = (steady + (1 - mind.settled) * (0.8 + distance * 0.02)) * math.random()
    local angle = math.random() * TAU
    local right = space.right_of(direction)
    if mind.settled < WARNING_SHOTS then
        return right * ((WIDE + size) * (angle < math.pi and 1 or -1)) + space.UP * (math.sin(angle) * 0.4)
    end
    return (right * math.cos(angle) + space.UP * math.sin(angle)) * size
end

---Whether a shot would reach the target rather than a friend or the wall in front.
---@param bot Bot
---@param target Entity
---@param way vector
---@return boolean
local function is_clear(bot, target, way)
    local distance = vector.magnitude(way)
    local hit = distance > 0.1 and physics.raycast(bot:eye(), way, distance, { ignore = { bot, bot.vehicle } })
    if not hit or hit.entity == target or hit.entity == target.vehicle then return true end
    if hit.entity.team then return hit.entity.team ~= bot.team end
    return hit.distance > distance - 3
end

---Aims at a contact in sight, and returns whether to hold the trigger.
---@param bot Bot
---@param mind Mind
---@param contact AiContact
---@param weapon table
---@param dt number
---@return boolean
local function shoot(bot, mind, contact, weapon, dt)
    local personality, target, now = traits.of(bot), contact.entity, game.time
    local direction, distance = space.toward(bot.position, target.position)
    local is_melee, velocity = weapon.strategy == "melee", (target.vehicle or target).velocity
    if mind.aimed_at ~= target then
        mind.aimed_at, mind.settled, mind.wobble_at = target, 0, 0
    end
    local has_reacted = now - contact.seen_since >= personality.reaction_time
    if has_reacted then mind.settled = math.min(1, mind.settled + dt / personality.aim_time) end
    if now >= mind.wobble_at then
        mind.wobble_at = now + SECONDS_BETWEEN_WOBBLES
        mind.wobble = is_melee and vector.zero
            or wobble(mind, personality, direction, distance, vector.magnitude(velocity))
    end
    local way = bot:aim_point(target) - bot:eye()
    if contact.exposure < 0.6 then way = way + HEAD end
    look_along(mind, way + mind.wobble + (velocity - bot.velocity) * TRAIL)

    local reach = weapon.range + (is_melee and 0.3 or 0)
    if not has_reacted or distance > reach or distance < (weapon.min_range or 0) then return false end
    if now < mind.burst_ends then return true end
    if now < mind.next_burst then return false end
    local look = mind.look
    if look and math.abs(axes.wrap(look.y - bot.aim.y)) > ON_TARGET + 0.5 / math.max(distance, 0.5) then
        return false
    end
    mind.next_burst = now + 0.3
    mind.is_blocked = not is_melee and not is_clear(bot, target, way)
    if mind.is_blocked then return false end
    mind.is_waiting = not has_turn(bot, mind, target)
    if mind.is_waiting then return false end
    -- A combo, or drawing a bow, takes longer than a burst.
    local least = is_melee and 1.3 or weapon.machine ~= "" and weapon.pull_time + 0.3 or 0
    mind.burst_ends =
        math.min(mind.turn_ends + least, now + math.max(least, personality.burst_time * (0.7 + 0.6 * math.random())))
    mind.next_burst = mind.burst_ends + personality.burst_pause * (0.6 + 0.8 * math.random())
    return true
end

---Chooses where to look, and works the trigger.
---@param bot Bot
---@param mind Mind
---@param dt number
function hands.update(bot, mind, dt)
    local contact, step, intent = mind.contact, mind.step, bot.intent
    if contact and (not contact.entity.alive or contact.entity.dead) then contact = nil end
    local is_free = not (step and step.hold_fire) and not (mind.order and mind.order.fight == "never")
    local weapon = contact and contact.is_visible and is_free and hands.weapon(bot)
    mind.turn_speed = traits.of(bot).turn_speed * (contact and 1 or CALM_TURN)
    if contact and weapon then
        local is_firing = shoot(bot, mind, contact, weapon, dt)
        local is_near = space.distance(bot.position, contact.position) < weapon.range + 2
        intent.fire, mind.is_aiming = is_firing, is_near
        intent.alt_fire = weapon.strategy == "melee" and is_near and not is_firing and mind.will_block == true
        if is_firing then mind.will_block = math.random() < traits.of(bot).accuracy end
        return
    end
    intent.fire, intent.alt_fire, mind.is_aiming = false, false, false
    mind.settled = math.max(0, mind.settled - dt * 0.25)
    local point = step and step.face and space.locate(step.face)
    if point then
        local way = point - bot.position
        look_along(mind, vector.create(way.x, math.abs(way.y) > 2 and way.y or 0, way.z))
    elseif mind.heading then
        look_along(mind, mind.heading)
    elseif contact then
        look_along(mind, contact.position - bot.position)
    end
end

return hands
