-- What a click means in the top view: go there, use that, or attack them.

local interaction = require("@std/interaction")
local teams = require("@std/teams")

local orders = {}

local LEVEL = vector.create(1, 0, 1)
local FARTHEST, ARRIVED = 300, 0.3
-- Ticks for which one click attacks, and without progress after which it gives up.
local ATTACK, STUCK = 18, 60

---@param entity Entity
---@param order table
local function find_way(entity, order)
    local points = nav.path(entity.position, order.goal)
    order.points, order.index = points or { entity.position, order.goal }, 2
end

---Returns an order, or `nil` if a client has asked for nonsense.
---@param entity Entity
---@param point any
---@param target_id any
---@return table?
function orders.new(entity, point, target_id)
    local is_near = type(point) == "vector" and vector.magnitude(point - entity.position) < FARTHEST
    if not is_near then return nil end
    local is_id = type(target_id) == "number" and target_id >= 1 and target_id < 2 ^ 32 and target_id % 1 == 0
    local target = is_id and world.get(target_id) or nil
    local order = { goal = point, nearest = math.huge, waited = 0 }
    if target and interaction.is_usable(entity, target) then
        order.use = target
    elseif target and target.health and not target.dead and teams.relation(entity, target) ~= "ally" then
        order.attack = target
    end
    order.search = entity:spawn_task(find_way, entity, order)
    return order
end

---@param entity Entity
---@param order table
---@return boolean
local function can_attack(entity, order)
    local weapon = entity.weapon and entity.weapon_def and entity:weapon_def()
    local way = order.attack.position - entity:eye()
    local hit = physics.raycast(entity:eye(), way, weapon and weapon.range or 2, { ignore = entity })
    return hit ~= nil and hit.entity == order.attack
end

---Steers for one tick, and returns whether the order goes on.
---@param entity Entity
---@param order table
---@return boolean
function orders.follow(entity, order)
    local target = order.use or order.attack
    if target and not target.alive then return false end
    if order.use and interaction.use(entity, order.use) then return false end
    if order.attack and (order.fired or can_attack(entity, order)) then
        entity:aim_at(entity.aim_point and entity.weapon and entity:aim_point(target) or order.attack.position)
        entity.intent.fire, order.fired = true, (order.fired or 0) + 1
        return order.fired < ATTACK
    end
    if not order.points then return true end

    local point = order.points[order.index]
    if not point then return false end
    local way = (point - entity.position) * LEVEL
    local distance = vector.magnitude(way)
    if distance < ARRIVED then
        order.index, order.nearest = order.index + 1, math.huge
        return orders.follow(entity, order)
    end
    if distance < order.nearest - 0.05 then
        order.nearest, order.waited = distance, 0
    end
    order.waited = order.waited + 1
    entity:aim_at(entity:eye() + way)
    entity:move_toward(way)
    return order.waited < STUCK
end

return orders
