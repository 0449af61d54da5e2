-- The behaviours of a fight.
local cover = require("./cover")
local hands = require("./hands")
local legs = require("./legs")
local memory = require("./memory")
local space = require("./space")
local traits = require("./traits")

---@type table<string, Behavior>
local tactics = {}

-- An enemy is fought for this long after it was last seen, and then searched for.
local SECONDS_ENGAGED = 3
local SECONDS_HIDING = 7
local EYE = space.UP * 1.6
local GUN_RANGE = 15
local GUNS = { tag = "mounted_gun", limit = 2 }
local SECONDS_BETWEEN_GRENADES = 15

---@param low number
---@param high number
---@return number
local function between(low, high) return low + (high - low) * math.random() end

---@param mind Mind
---@param seconds number
---@return boolean
local function has_seen(mind, seconds) return mind.contact ~= nil and game.time - mind.contact.seen_at < seconds end

---@param bot Bot
---@return boolean
local function is_shooter(bot)
    local weapon = hands.weapon(bot)
    return weapon ~= nil and weapon.strategy ~= "melee" and not bot.vehicle
end

---@param bot Bot
---@param weapon table
---@return number
local function best_range(bot, weapon)
    return math.max(math.min(traits.of(bot).preferred_range, weapon.range * 0.6), (weapon.min_range or 0) * 1.5)
end

---@param bot Bot
---@return boolean
local function is_low(bot)
    local weapon = hands.weapon(bot)
    return weapon ~= nil and (weapon.magazine or 0) > 1 and bot.weapon.loaded < weapon.magazine * 0.4
end

---Returns the step that goes as far toward a point as there is a straight way. It stands rather than lose sight.
---@param bot Bot
---@param mind Mind
---@param offset vector
---@return Step
local function sidestep(bot, mind, offset)
    local _, reached = nav.straight(bot.position, legs.tether(bot, mind, bot.position + offset))
    if not reached or space.distance(reached, bot.position) < 1 then return { action = "wait", seconds = 0.5 } end
    local loses_sight = space.is_blocked(reached + EYE, mind.contact.position + space.UP * 0.6)
    if loses_sight and not mind.is_blocked then return { action = "wait", seconds = 0.3 } end
    return { action = "move", to = reached, face = mind.contact.position, seconds = 1.2 }
end

---Closes in on the entity that an order names.
---@param bot Bot
---@param mind Mind
---@param order Order
---@return Step[]
local function stalk(bot, mind, order)
    memory.notice(mind, order.to, order.to.position, 1)
    local weapon = hands.weapon(bot)
    local range = weapon and weapon.strategy ~= "melee" and best_range(bot, weapon) or 1.5
    return {
        { action = "move", to = order.to, radius = 1.2, until_seen = range, pace = order.pace, seconds = 5 },
        { action = "wait", face = order.to, seconds = 0.3 },
    }
end

tactics.attack = {
    needs = "entity",
    is_done = function(_, order) return not order.to.alive or order.to.dead == true end,
    score = function(bot, mind) return has_seen(mind, SECONDS_ENGAGED) and hands.weapon(bot) and 0.6 or nil end,
    plan = function(bot, mind, order)
        if order then return stalk(bot, mind, order) end
        local contact, weapon = assert(mind.contact), assert(hands.weapon(bot))
        if bot.vehicle then return { { action = "wait", seconds = 1 } } end
        local direction, distance = space.toward(bot.position, contact.position)
        local side = space.right_of(direction) * (math.random() < 0.5 and -1 or 1)
        local goal = legs.tether(bot, mind, contact.position)
        if weapon.strategy == "melee" then
            if mind.is_waiting and distance < 5 then
                mind.is_waiting = false
                return { sidestep(bot, mind, side * 2 - direction) }
            end
            local to = contact.is_visible and goal == contact.position and contact.entity or goal
            return {
                { action = "move", to = to, radius = weapon.range * 0.7, pace = "sprint", seconds = 2 },
                { action = "wait", seconds = 0.2 },
            }
        end
        local range = best_range(bot, weapon)
        if distance > range * 1.4 or not contact.is_visible then
            return {
                {
                    action = "move",
                    to = goal,
                    radius = 1,
                    until_seen = range,
                    face = contact.position,
                    seconds = between(1.5, 3),
                },
                { action = "wait", seconds = between(0.4, 1.2) },
            }
        end
        local back = distance < math.max(range * 0.35, (weapon.min_range or 0) * 1.2) and -direction * 3 or vector.zero
        local stand = { action = "wait", seconds = mind.is_blocked and 0.1 or between(0.6, 1.6) }
        stand.crouch = contact.exposure == 1 and distance > 12 and not mind.is_blocked and math.random() < 0.3
        return { stand, sidestep(bot, mind, side * between(2, 4) + back) }
    end,
}

tactics.search = {
    score = function(_, mind) return mind.contact and 0.5 or nil end,
    is_outdated = function(_, mind)
        local first = mind.plan[1]
        return game.time - first.time > 2 and space.distance(first.face, mind.contact.position) > 6
    end,
    plan = function(bot, mind)
        local contact = mind.contact
        if not contact then return nil end
        local known, age = contact.position, game.time - contact.sensed_at
        local plan = { { action = "wait", face = known, seconds = 0.5, time = game.time } }
        if contact.seen_at > memory.NEVER and age > 2 and age < 8 then plan[1].bark = "lost" end
        if is_low(bot) then table.insert(plan, { action = "reload", face = known, seconds = 5 }) end
        if not bot.vehicle then
            -- First where the enemy was, and then ever wider around there.
            local place = contact.searched == known and space.walkable(known, math.min(20, 4 + age * 0.6)) or known
            contact.searched = known
            table.insert(plan, { action = "move", to = legs.tether(bot, mind, place), radius = 1.5, seconds = 20 })
        end
        table.insert(plan, { action = "scan", angle = 1.8, period = 3, seconds = 3 })
        return plan
    end,
}

tactics.cover = {
    score = function(bot, mind, is_running)
        if not has_seen(mind, mind.cover and SECONDS_HIDING or 1) or not is_shooter(bot) then return nil end
        local distance = space.distance(bot.position, mind.contact.position)
        if distance < 5 or distance > math.min(bot:weapon_def().range, traits.of(bot).preferred_range * 2.5) then
            return nil
        end
        local is_pressed = game.time - mind.hurt_at < 4 or is_low(bot)
        local is_staying = mind.cover and mind.peeks < 3
        return (is_running or is_pressed or is_staying or mind.role == "support") and 0.7 or nil
    end,
    is_outdated = function(_, mind) return mind.step_index > 1 and game.time - mind.hurt_at < 0.25 and mind.step.crouch end,
    plan = function(bot, mind)
        if not mind.contact then return nil end
        local enemy, held = mind.contact.position, mind.cover
        if not held or not cover.holds(held, enemy) then
            held, mind.peeks = cover.find(bot, mind, enemy), 0
        end
        mind.cover, mind.peeks = held, mind.peeks + 1
        if not held then return nil end
        local plan = {
            { action = "move", to = held.hide, radius = 0.4, seconds = 6, bark = mind.peeks == 1 and "cover" or nil },
            { action = "wait", crouch = true, face = enemy, hold_fire = true, seconds = between(0.6, 1.5) },
            { action = "move", to = held.peek, radius = 0.4, face = enemy, seconds = 2 },
            { action = "wait", face = enemy, seconds = between(2, 3) },
        }
        if is_low(bot) then
            table.insert(plan, 2, { action = "reload", crouch = true, bark = "reload", seconds = 5 })
        end
        return plan
    end,
}

tactics.flank = {
    cooldown = 10,
    score = function(bot, mind, is_running)
        if not has_seen(mind, is_running and 12 or 5) or not is_shooter(bot) then return nil end
        local is_far = space.distance(bot.position, mind.contact.position) > 8
        return is_far and (is_running or mind.role == "flank" or mind.is_waiting) and 0.65 or nil
    end,
    plan = function(bot, mind)
        if not mind.contact then return nil end
        local enemy = mind.contact.position
        local back, distance = space.toward(enemy, bot.position)
        local side = space.right_of(back) * (bot.id % 2 == 0 and 1 or -1)
        local range = math.min(distance, traits.of(bot).preferred_range)
        local wide = nav.nearest(legs.tether(bot, mind, enemy + (back + side) * (0.35 * (distance + range))), 6)
        local beside = nav.nearest(legs.tether(bot, mind, enemy + side * range * 0.8), 6)
        mind.is_waiting = false
        if not wide or not beside then return nil end
        return {
            { action = "move", to = wide, radius = 2, pace = "sprint", seconds = 8, bark = "flank" },
            { action = "move", to = beside, radius = 2, face = enemy, seconds = 6 },
        }
    end,
}

tactics.grenade = {
    cooldown = SECONDS_BETWEEN_GRENADES,
    score = function(bot, mind, is_running)
        if is_running then return 0.72 end
        local contact = mind.contact
        if not contact or contact.is_visible or not has_seen(mind, 6) or has_seen(mind, 2) then return nil end
        local distance = space.distance(bot.position, contact.position)
        local has_one = bot.count_of and not bot.vehicle and bot:count_of(bot.grenade) > 0
        return has_one and distance > 9 and distance < 25 and 0.72 or nil
    end,
    plan = function(bot, mind)
        if not mind.contact or not bot.use_item then return nil end
        local place = space.scatter(mind.contact.position, 3 * (1 - traits.of(bot).accuracy))
        return {
            {
                action = "throw",
                item = bot.grenade,
                to = place,
                face = place,
                hold_fire = true,
                seconds = 1.3,
                bark = "grenade",
            },
        }
    end,
}

---Returns a free mounted gun nearby that can reach a point.
---@param bot Bot
---@param mind Mind
---@param point vector
---@return Entity?
local function free_gun(bot, mind, point)
    for _, gun in ipairs(world.near(bot.position, GUN_RANGE, GUNS)) do
        local rival = gun.claimed_by
        local is_claimed = rival and rival ~= bot and rival.alive and not rival.dead and rival.activity == "man_gun"
        local is_in_reach = space.distance(legs.tether(bot, mind, gun.position), gun.position) < 3
        if not gun.gunner and not gun.dead and not is_claimed and is_in_reach and gun:covers(point) then return gun end
    end
    return nil
end

tactics.man_gun = {
    score = function(bot, mind, is_running)
        local gun, contact = bot.vehicle, mind.contact
        if gun and gun.is_mount then return 0.75 end
        if gun or not contact or not has_seen(mind, is_running and 10 or 1) then return nil end
        return space.distance(bot.position, contact.position) > 8 and 0.75 or nil
    end,
    plan = function(bot, mind)
        local gun, contact = bot.vehicle, mind.contact
        if gun and not gun.is_mount then return nil end
        if gun then
            local is_useful = contact and gun:covers(contact.position) and has_seen(mind, 15) and not mind.danger
            -- One that a script has seated stays until it is outflanked.
            if is_useful or (not contact and gun.claimed_by ~= bot) then return { { action = "wait", seconds = 1 } } end
            return { { action = "dismount" } }
        end
        gun = contact and free_gun(bot, mind, contact.position)
        if not gun then return nil end
        gun.claimed_by = bot
        return {
            { action = "move", to = gun, radius = 1.8, pace = "sprint", seconds = 8 },
            { action = "use", to = gun },
        }
    end,
}

---@param bot Bot
---@param threat vector
---@param distance number
---@return vector
local function refuge(bot, threat, distance)
    local away, gap = space.toward(threat, bot.position)
    if gap < 0.3 then away = space.heading(math.random() * 2 * math.pi) end
    local right, best, best_gap = space.right_of(away), bot.position + away * distance, gap + 1
    for _, direction in ipairs({ away, (away + right) * 0.7, (away - right) * 0.7, right, -right }) do
        local is_clear, reached = nav.straight(bot.position, bot.position + direction * distance)
        if is_clear and reached then return reached end
        if reached and space.distance(reached, threat) > best_gap then
            best, best_gap = reached, space.distance(reached, threat)
        end
    end
    return best
end

tactics.flee = {
    score = function(bot, mind, is_running)
        local is_afraid = mind.contact or (mind.clue and mind.clue.is_urgent)
        if is_running then return 0.85 end
        if not is_afraid or bot.vehicle then return nil end
        local courage = traits.of(bot).courage
        if courage == 0 or (mind.contact and not hands.weapon(bot)) then return 0.85 end
        -- One who can fight runs once, and then turns at bay.
        local is_beaten = bot.health and bot.health < bot.max_health * (1 - courage)
        return is_beaten and mind.contact and game.time - mind.fled_at > 30 and 0.85 or nil
    end,
    plan = function(bot, mind, order)
        local known = mind.contact or mind.clue
        local threat = order and space.locate(order.to) or known and known.position or bot.position
        mind.fled_at = game.time
        return {
            {
                action = "move",
                to = refuge(bot, threat, 20),
                radius = 2,
                pace = "sprint",
                hold_fire = true,
                seconds = 6,
                bark = "flee",
            },
            { action = "wait", crouch = true, face = threat, seconds = 1 },
        }
    end,
}

tactics.evade = {
    score = function(bot, mind, is_running)
        local danger = mind.danger
        if danger and game.time > danger.ends then mind.danger = nil end
        if not danger or not mind.danger or (bot.vehicle and not bot.vehicle.is_mount) then return nil end
        return (is_running or space.distance(bot.position, danger.position) < danger.radius + 1) and 0.95 or nil
    end,
    is_outdated = function(bot, mind)
        local danger = assert(mind.danger)
        return mind.step.action == "wait" and space.distance(bot.position, danger.position) < danger.radius
    end,
    plan = function(bot, mind)
        local danger = mind.danger
        if not danger then return nil end
        local place = refuge(bot, danger.position, danger.radius + 3)
        return {
            { action = "dismount" },
            {
                action = "move",
                to = place,
                radius = 1,
                pace = "sprint",
                hold_fire = true,
                seconds = 4,
                bark = "danger",
            },
            { action = "wait", seconds = 1.5 },
        }
    end,
}

return tactics
