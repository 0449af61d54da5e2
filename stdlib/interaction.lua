-- Choosing and using things: `local interaction = require("@std/interaction")`.
-- A thing is usable while it has a `use_label`. It is sent `use`, with the user.

local interaction = {}

local RANGE, LONGEST_RANGE = 2.5, 8
-- The cosine of the widest angle from the aim at which a thing is still chosen.
local NARROWNESS = 0.8

---Returns whether a thing offers itself to a user, however far apart they are.
---@param user Entity
---@param thing Entity?
---@return boolean
function interaction.is_usable(user, thing)
    if not (thing and thing.alive and thing.use_label) or thing == user or user.dead then return false end
    return not thing.can_use or thing:can_use(user) and true or false
end

---Returns whether a user is near enough to a thing's centre or surface, with nothing between.
---@param user Entity
---@param thing Entity
---@return boolean
function interaction.can_reach(user, thing)
    local eye, range = user.eye and user:eye() or user.position, thing.use_range or RANGE
    local way = thing.position - eye
    local distance = vector.magnitude(way)
    if distance < 0.01 then return true end
    local hit = physics.raycast(eye, way, distance, { ignore = user })
    if hit and hit.entity == thing then return hit.distance <= range end
    -- What lies on the ground, or hangs on a wall, is often a little inside it.
    if hit and hit.distance < distance - 0.3 then return false end
    return math.min(distance, vector.magnitude(thing.position - user.position)) <= range
end

---Returns what a character would use now: its vehicle, what it looks at, or else what is nearest to its aim.
---@param user Entity
---@return Entity?
function interaction.select(user)
    if user.dead then return nil end
    if user.vehicle then return user.vehicle.alive and not user.vehicle.doors_locked and user.vehicle or nil end
    local eye, aim = user:eye(), user:aim_direction()
    local hit = physics.raycast(eye, aim, LONGEST_RANGE, { ignore = user })
    if hit and interaction.is_usable(user, hit.entity) and hit.distance <= (hit.entity.use_range or RANGE) then
        return hit.entity
    end
    local best, best_score = nil, NARROWNESS
    for _, thing in ipairs(world.near(user.position, LONGEST_RANGE)) do
        if interaction.is_usable(user, thing) then
            -- Height counts for little, so that a thing at one's feet needs no bow.
            local way = (thing.position - eye) * vector.create(1, 0.25, 1)
            local distance = vector.magnitude(way)
            local score = distance < 0.8 and NARROWNESS + 0.01 or 0
            score = math.max(score, vector.dot(way, vector.normalize(aim * vector.create(1, 0.25, 1))) / distance)
            if score > best_score and interaction.can_reach(user, thing) then
                best, best_score = thing, score
            end
        end
    end
    return best
end

---Uses a thing within reach; by default the one selected. Returns whether there was one.
---@param user Entity
---@param thing Entity?
---@return boolean
function interaction.use(user, thing)
    if thing and thing ~= user.vehicle then
        if not (interaction.is_usable(user, thing) and interaction.can_reach(user, thing)) then return false end
    end
    thing = thing or interaction.select(user)
    if not thing then return false end
    thing:send("use", user)
    events.emit("used", thing, user)
    return true
end

---@class Prompt
---@field entity Entity
---@field label string
---@field title string?

---Returns what to tell a user about the thing selected.
---@param user Entity
---@return Prompt?
function interaction.prompt(user)
    local thing = not user.locked and interaction.select(user)
    if not thing then return nil end
    local label = thing == user.vehicle and (thing.leave_label or "Get out") or thing.use_label
    return { entity = thing, label = label, title = thing.title }
end

return interaction
