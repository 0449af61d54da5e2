-- Walking: following paths, keeping apart from others, and getting unstuck.
local space = require("./space")
local traits = require("./traits")

---@alias Pace "walk"|"run"|"sprint"|"crouch"

---@class Trip
---@field goal vector Where the path was asked to.
---@field asked_at number
---@field request? Handle
---@field points? vector[] With none, it walks straight.
---@field index integer
---@field mark vector Where it was when its progress was last checked.
---@field marked_at number
---@field snags integer How often it has been stuck.
---@field dodge_until number

local legs = {}

local STRAIGHT_RANGE = 25
local SECONDS_BETWEEN_PATHS = 1
local ELBOW_ROOM = 1.4
local SECONDS_BETWEEN_CHECKS = 1
local MOST_SNAGS = 3
local DEEPEST_DROP = 3

---@param bot Bot
---@param mind Mind
function legs.stop(bot, mind)
    local trip = mind.trip
    if trip and trip.request then trip.request:cancel() end
    mind.trip, mind.heading = nil, nil
    local intent = bot.intent
    intent.move, intent.sprint, intent.jump = vector.zero, false, false
end

---@param bot Bot
---@param trip Trip
---@param goal vector
local function find_path(bot, trip, goal)
    local position = bot.position
    trip.goal, trip.asked_at = goal, game.time
    if space.distance(position, goal) < STRAIGHT_RANGE and trip.snags == 0 then
        local is_clear, reached = nav.straight(position, goal)
        if is_clear and reached and math.abs(reached.y - goal.y) < 2 then
            trip.points, trip.index = { position, goal }, 2
            return
        end
    end
    trip.request = nav.request(position, goal, function(points)
        trip.request, trip.points, trip.index = nil, points, 2
    end)
end

---Whether there is dry ground a step ahead.
---@param position vector
---@param direction vector
---@return boolean
local function has_footing(position, direction)
    local hit = physics.raycast(position + direction * 1.2 + space.UP, -space.UP, 2 + DEEPEST_DROP, space.SOLID)
    if not hit then return false end
    local water = physics.water_level(hit.point)
    return not water or water < hit.point.y + 1
end

---Steers in a direction, around whoever is nearest.
---@param bot Bot
---@param mind Mind
---@param direction vector
---@param pace? Pace
function legs.steer(bot, mind, direction, pace)
    local neighbour = mind.neighbour
    mind.heading = direction
    if neighbour and neighbour.alive then
        local away, gap = space.toward(neighbour.position, bot.position)
        if gap < ELBOW_ROOM then
            -- Two who meet head on both keep right.
            local ahead = math.max(0, -vector.dot(away, direction))
            local right = space.right_of(direction)
            local side = vector.dot(away, right) < -0.2 and -right or right
            direction = space.toward(vector.zero, direction + (away * 0.6 + side * ahead * 2) * (1 - gap / ELBOW_ROOM))
        end
    end
    bot:move_toward(direction, pace == "walk" and traits.of(bot).walk_factor or 1)
    bot.intent.sprint = pace == "sprint" and not mind.is_aiming
end

---Returns false once it has been stuck too often.
---@param bot Bot
---@param trip Trip
---@param goal vector
---@param corner? vector
---@return boolean
local function check_progress(bot, trip, goal, corner)
    local now, position = game.time, bot.position
    if now - trip.marked_at < SECONDS_BETWEEN_CHECKS then return true end
    -- A path may lead away from the goal. Without one, only getting nearer counts.
    local gone = corner and space.distance(position, trip.mark)
        or space.distance(trip.mark, goal) - space.distance(position, goal)
    trip.mark, trip.marked_at = position, now
    if gone > 0.35 or bot.locked then
        trip.snags = math.max(0, trip.snags - (gone > 1.5 and 0.25 or 0))
        return true
    end
    trip.snags, trip.dodge_until = trip.snags + 1, now + 0.6
    trip.points, trip.asked_at = nil, now - SECONDS_BETWEEN_PATHS + 0.6
    return trip.snags <= MOST_SNAGS
end

---Takes a step toward a goal, which may move. Returns true on arrival, false if there is no way, and else `nil`.
---@param bot Bot
---@param mind Mind
---@param goal vector
---@param radius number
---@param pace? Pace
---@return boolean?
function legs.walk(bot, mind, goal, radius, pace)
    local position, now = bot.position, game.time
    local direction, distance = space.toward(position, goal)
    if distance <= radius then return true end
    if bot.vehicle then return false end
    local trip = mind.trip
    if not trip then
        trip = { goal = goal, asked_at = now, index = 2, mark = position, marked_at = now, snags = 0, dodge_until = 0 }
        mind.trip = trip
        find_path(bot, trip, goal)
    end

    local points = trip.points
    local reach = math.max(0.3, vector.magnitude(bot.velocity) * 0.08)
    while points and points[trip.index] and space.distance(position, points[trip.index]) < reach do
        trip.index = trip.index + 1
    end
    local corner = points and points[trip.index]
    local is_stale = not corner or space.distance(goal, trip.goal) > 1 + distance * 0.15
    if is_stale and not trip.request and now - trip.asked_at >= SECONDS_BETWEEN_PATHS then
        find_path(bot, trip, goal)
    end

    if trip.request and not corner then
        trip.marked_at = trip.marked_at + 0.1
        bot.intent.move = vector.zero
        return nil
    end
    if not check_progress(bot, trip, goal, corner) then return false end
    if corner then direction = space.toward(position, corner) end
    local is_dodging = now < trip.dodge_until
    if is_dodging then direction = space.right_of(direction) * (math.floor(trip.snags) % 2 == 0 and 1 or -1) end
    bot.intent.jump = is_dodging and trip.snags >= 2
    if (is_dodging or not corner) and bot.stance ~= "swim" and not has_footing(position, direction) then
        bot.intent.move = vector.zero
    else
        legs.steer(bot, mind, direction, distance < 1.2 and pace ~= "crouch" and "walk" or pace)
    end
    return nil
end

---Returns the nearest point to one given that the bot's order or brain lets it fight from.
---@param bot Bot
---@param mind Mind
---@param point vector
---@return vector
function legs.tether(bot, mind, point)
    local order = mind.order
    local center, leash = mind.post, traits.brain_of(bot).leash
    if order then
        center, leash = order.leash and space.locate(order.to) or center, order.leash or 0
    end
    if leash <= 0 then return point end
    local direction, distance = space.toward(center, point)
    return distance > leash and center + direction * leash or point
end

return legs
