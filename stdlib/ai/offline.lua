-- Life far from observers, where there is no ground: orders become straight lines, and fights sums.
local orders = require("./orders")
local space = require("./space")

local offline = {}

local SPEEDS = { walk = 1.8, crouch = 1.4, run = 4, sprint = 6 }
-- The share of its strength that a squad deals as damage each second.
local DAMAGE_RATE = 0.03
local LANDING_RANGE = 15

---Carries a bot toward the place of its order.
---@param bot Bot
---@param elapsed number
function offline.advance(bot, elapsed)
    local mind = bot.mind
    local order, squad = mind.order, mind.squad
    if not order or bot.dead or bot.parent or (squad and squad.alive and squad.foe) then return end
    local goal = order.goal ~= "flee" and space.locate(order.to)
    if goal then
        local direction, distance = space.toward(bot.position, goal)
        local left = distance - math.min(order.radius or 1, 10) * 0.9
        local stride = math.min(left, SPEEDS[order.pace or "run"] * elapsed)
        if stride > 0 then
            local rise = (goal.y - bot.position.y) * stride / distance
            bot.position = bot.position + direction * stride + space.UP * rise
            mind.needs_ground = true
        end
    end
    orders.review(bot, order)
end

---Stands a bot that has travelled offline on walkable ground. Returns false while there is none.
---@param bot Bot
---@return boolean
function offline.land(bot)
    -- One that was put on a bridge or an upper floor stays there.
    local below = bot.mind.needs_ground == "below"
        and physics.raycast(bot.position + space.UP, -space.UP, 4, space.SOLID)
    local ground = below and below.point or space.ground(bot.position)
    if not ground then return false end
    -- Those who travelled together must not arrive inside each other.
    local spread = below and vector.zero or space.heading(bot.id * 2.4) * (0.8 + bot.id % 3 * 0.5)
    local place = nav.nearest(ground + spread, LANDING_RANGE) or ground
    bot.velocity = vector.zero
    bot:teleport(place + (bot.position - bot:feet()) + space.UP * 0.05)
    return true
end

---@param members Bot[]
---@return number
function offline.strength(members)
    local sum = 0
    for _, member in ipairs(members) do
        sum = sum + (member.health or 0) * member.strength
    end
    return sum
end

---Lets one squad hurt another for a while.
---@param attackers Bot[]
---@param strength number
---@param victims Bot[]
---@param seconds number
function offline.strike(attackers, strength, victims, seconds)
    local victim = victims[1]
    if not victim or not victim.alive then return end
    local amount = strength * DAMAGE_RATE * seconds * (0.6 + 0.8 * math.random())
    -- Armour is part of no sum here, or two armoured squads would fight for ever.
    local attacker = attackers[math.random(#attackers)]
    victim:send(
        "damage",
        { amount = math.max(amount, 1) + (victim.armor or 0), kind = "skirmish", attacker = attacker }
    )
end

return offline
