-- Finding a place out of an enemy's sight, and one beside it to shoot from.
local legs = require("./legs")
local space = require("./space")

---@class Cover
---@field hide vector On the ground.
---@field peek vector The same place, if standing up there is enough.

local cover = {}

local RANGE = 14
local RAYS = 8
local TOO_CLOSE = 5
local CROUCHED, STANDING = space.UP * 0.95, space.UP * 1.6
local KNEE = space.UP * -0.1
local POINTS = { tag = "cover", limit = 6 }

---Returns the cover that a place gives from a threat's eye, if any.
---@param bot Bot
---@param mind Mind
---@param place vector
---@param threat vector
---@return Cover?
local function judge(bot, mind, place, threat)
    if space.distance(place, threat) < TOO_CLOSE or legs.tether(bot, mind, place) ~= place then return nil end
    local direction = space.toward(place, threat)
    if not physics.raycast(place + CROUCHED, threat - place - CROUCHED, 3, space.SOLID) then return nil end
    if not space.is_blocked(place + STANDING, threat) then return { hide = place, peek = place } end
    for side = -1, 1, 2 do
        local peek = place + space.right_of(direction) * (side * 1.8)
        if not space.is_blocked(peek + STANDING, threat) and nav.straight(place, peek) then
            return { hide = place, peek = peek }
        end
    end
    return nil
end

---@param bot Bot
---@param place vector
---@return boolean
local function is_taken(bot, place)
    for _, other in ipairs(world.near(place, RANGE, { class = bot.class, limit = 8 })) do
        local held = other ~= bot and not other.dead and other.mind and other.mind.cover
        if held and space.distance(held.hide, place) < 1.2 then return true end
    end
    return false
end

---Tries the placed cover points nearby, and then the far sides of what rays meet.
---@param bot Bot
---@param mind Mind
---@param enemy vector
---@return Cover?
function cover.find(bot, mind, enemy)
    local position, threat = bot.position, enemy + space.UP * 0.7
    for _, point in ipairs(world.near(position, RANGE, POINTS)) do
        local found = judge(bot, mind, nav.nearest(point.position, 2) or point.position, threat)
        if found and not is_taken(bot, found.hide) then return found end
    end

    local hits, start = {}, math.random() * 2 * math.pi
    for index = 1, RAYS do
        local direction = space.heading(start + index * 2 * math.pi / RAYS)
        local hit = physics.raycast(position + KNEE, direction, RANGE, space.SOLID)
        if hit and hit.normal.y < 0.6 then hits[#hits + 1] = hit end
    end
    table.sort(hits, function(a, b) return a.distance < b.distance end)
    for index = 1, math.min(#hits, 3) do
        local hit = hits[index]
        local away = space.toward(threat, hit.point)
        local face = hit
        if vector.dot(hit.normal, away) < 0.3 then
            face = physics.raycast(hit.point + away * 5, -away, 5, space.SOLID)
        end
        local place = face and nav.nearest(face.point + away * 0.7, 1)
        local found = place and judge(bot, mind, place, threat)
        if found and not is_taken(bot, found.hide) then return found end
    end
    return nil
end

---Returns whether a cover still shields from an enemy.
---@param held Cover
---@param enemy vector
---@return boolean
function cover.holds(held, enemy)
    return space.distance(held.hide, enemy) > TOO_CLOSE
        and space.is_blocked(held.hide + CROUCHED, enemy + space.UP * 0.7)
end

return cover
