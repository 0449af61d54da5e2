-- The behaviours of peace, and those that orders name.
local legs = require("./legs")
local memory = require("./memory")
local scanners = require("./scanners")
local space = require("./space")
local traits = require("./traits")

---@type table<string, Behavior>
local goals = {}

-- As orders, these give way to looking into a noise.
local ROUTINE = 0.3
local FIGHTING_ROOM = 8

---@param low number
---@param high number
---@return number
local function between(low, high) return low + (high - low) * math.random() end

goals.idle = {
    score = function() return 0.05 end,
    urgency = ROUTINE,
    plan = function(_, mind)
        return {
            { action = "scan", seconds = between(3, 8) },
            { action = "move", to = space.walkable(mind.post, 5), pace = "walk", seconds = 30 },
        }
    end,
}

goals.guard = {
    score = function() return 0.1 end,
    urgency = ROUTINE,
    accept = function(bot, order)
        order.to = order.to or bot.position
        order.leash = order.leash or (order.radius or 0) + FIGHTING_ROOM
    end,
    plan = function(bot, mind, order)
        local post, yaw, pace, slack = mind.post, mind.post_yaw, "walk", 0.7
        if order then
            local center, radius, facing = assert(space.locate(order.to)), order.radius or 0, space.locate(order.facing)
            local is_there = space.distance(bot.position, center) <= radius + 1
            post = radius > 1 and space.walkable(center, radius - 0.7) or center
            local way = facing and facing - post or radius > 1 and post - center
            yaw, pace = way and math.atan2(-way.x, -way.z) or nil, not is_there and (order.pace or "run") or "walk"
        end
        local scan = { action = "scan", yaw = yaw, angle = 0.6, seconds = 8 }
        if bot.vehicle or space.distance(bot.position, post) <= slack then return { scan } end
        return { { action = "move", to = post, radius = slack * 0.6, pace = pace }, scan }
    end,
}

goals.patrol = {
    score = function(bot) return bot.route and #bot.route > 0 and 0.2 or nil end,
    urgency = ROUTINE,
    plan = function(bot, mind, order)
        local route = order and order.route or bot.route
        if not route or #route == 0 then return nil end
        local index = (mind.route_index - 1) % #route + 1
        local point = space.locate(route[index])
        -- It heads for the same point again after a fight, but passes over one that it has failed to reach.
        local is_hopeless = mind.route_tries >= 3
        if not point or is_hopeless or space.distance(bot.position, point) < 1.5 then
            index, mind.route_tries = index % #route + 1, 0
            point = space.locate(route[index])
        end
        mind.route_index, mind.route_tries = index, mind.route_tries + 1
        if not point then
            local text = "point %d of the route of a %s is `%s`, which is no place"
            if not mind.has_warned then log.warn(text:format(index, bot.class, tostring(route[index]))) end
            mind.has_warned = true
            return nil
        end
        mind.post = point
        return {
            { action = "move", to = point, pace = order and order.pace or "walk" },
            { action = "scan", seconds = bot.route_pause, period = 4, angle = 0.7 },
        }
    end,
}

goals.investigate = {
    score = function(_, mind) return memory.has_clue(mind) and 0.4 or nil end,
    is_outdated = function(_, mind)
        local step, clue = mind.plan[1], assert(mind.clue)
        local is_news = space.distance(step.face, clue.position) > 4 or clue.is_urgent ~= step.is_urgent
        return is_news and game.time - step.time > 1.5
    end,
    plan = function(bot, mind)
        local clue = mind.clue
        if not clue then return nil end
        local is_urgent, place = clue.is_urgent, legs.tether(bot, mind, clue.position)
        return {
            {
                action = "wait",
                face = clue.position,
                seconds = is_urgent and 0.5 or 1.5,
                is_urgent = is_urgent,
                time = game.time,
            },
            {
                action = "move",
                to = bot.vehicle and bot.position or place,
                radius = 2,
                pace = is_urgent and "run" or "walk",
            },
            { action = "scan", angle = 1.8, period = 5, seconds = 5 },
            { action = "dismiss" },
        }
    end,
}

goals.go_to = {
    needs = "place",
    is_done = function(bot, order)
        local place = space.locate(order.to)
        return place ~= nil and space.distance(bot.position, place) <= (order.radius or 1.5)
    end,
    plan = function(_, _, order)
        assert(order)
        return { { action = "move", to = order.to, radius = (order.radius or 1.5) * 0.5, pace = order.pace } }
    end,
}

goals.follow = {
    needs = "entity",
    accept = function(_, order) order.leash = order.leash or (order.radius or 4) + FIGHTING_ROOM end,
    is_done = function(_, order) return order.to.dead == true end,
    plan = function(bot, _, order)
        assert(order)
        local leader, radius = order.to, order.radius or 4
        local gap = space.distance(bot.position, leader.position)
        if gap < radius then return { { action = "wait", seconds = 0.3, crouch = leader.stance == "crouch" } } end
        local speed = vector.magnitude(leader.velocity)
        local pace = gap > radius + 8 and "sprint" or (speed > 2.5 or gap > radius + 3) and "run" or "walk"
        return { { action = "move", to = leader, radius = radius * 0.6, pace = order.pace or pace, seconds = 3 } }
    end,
}

goals.use = {
    needs = "entity",
    ends_with_plan = true,
    plan = function(_, _, order)
        assert(order)
        local thing = order.to
        return {
            { action = "move", to = thing, radius = order.radius or (thing.use_range or 2.5) * 0.8, pace = order.pace },
            { action = "wait", face = thing, seconds = 0.3 },
            { action = "use", to = thing },
        }
    end,
}

goals.hunt = {
    score = function() return 0.25 end,
    urgency = ROUTINE,
    plan = function(bot, _, order)
        local center = order and space.locate(order.to)
        local radius = order and order.radius or (center and 25 or math.huge)
        local scent = scanners.scent(bot, center or bot.position, radius)
        local blur = traits.of(bot).preferred_range * 0.5
        local place = scent and space.walkable(scent, math.min(blur, radius))
            or space.walkable(center or bot.position, math.min(radius, 40))
        local move =
            { action = "move", to = place, radius = 2, pace = order and order.pace, seconds = scent and 10 or 4 }
        if center and space.distance(bot.position, center) > radius + 10 then
            move.seconds = 20
            return { move }
        end
        return { move, { action = "scan", angle = 1.8, period = 3, seconds = scent and 0.7 or 1.5 } }
    end,
}

return goals
