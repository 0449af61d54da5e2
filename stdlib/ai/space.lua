-- Geometry on the level, and places given as vectors, entities or names.

---@alias Spot vector|number[]|Entity|string

local space = {
    UP = vector.create(0, 1, 0),
    -- For rays that only walls and ground stop.
    SOLID = { static = true },
}

local LEVEL = vector.create(1, 0, 1)
local SKY = 2000

---@param from vector
---@param to vector
---@return number
function space.distance(from, to) return vector.magnitude((to - from) * LEVEL) end

---Returns the level direction from one point to another, and the distance.
---@param from vector
---@param to vector
---@return vector
---@return number
function space.toward(from, to)
    local way = (to - from) * LEVEL
    local distance = vector.magnitude(way)
    return distance > 0.001 and way / distance or vector.create(0, 0, -1), distance
end

---@param direction vector
---@return vector
function space.right_of(direction) return vector.create(-direction.z, 0, direction.x) end

---@param yaw number
---@return vector
function space.heading(yaw) return vector.create(-math.sin(yaw), 0, -math.cos(yaw)) end

---@param center vector
---@param radius number
---@return vector
function space.scatter(center, radius)
    return center + space.heading(math.random() * 2 * math.pi) * (radius * math.sqrt(math.random()))
end

---Returns a place to stand near a point.
---@param center vector
---@param radius number
---@return vector
function space.walkable(center, radius) return nav.random(center, radius) or space.scatter(center, radius) end

---Returns where a spot is, or `nil` if it is no spot or is gone.
---@param spot any
---@return vector?
function space.locate(spot)
    if type(spot) == "string" then spot = world.find(spot) end
    if type(spot) == "vector" then return spot end
    if type(spot) ~= "table" and type(spot) ~= "userdata" then return nil end
    if spot.id then return spot.alive and spot.position or nil end
    if type(spot[1]) ~= "number" or type(spot[2]) ~= "number" or type(spot[3]) ~= "number" then return nil end
    return vector.create(spot[1], spot[2], spot[3])
end

---@param from vector
---@param to vector
---@return boolean
function space.is_blocked(from, to)
    local distance = vector.magnitude(to - from)
    return distance > 0.01 and physics.raycast(from, to - from, distance, space.SOLID) ~= nil
end

---Returns the terrain at a place, or else the lowest ground, under any roof or tree; `nil` while none has loaded.
---@param position vector
---@return vector?
function space.ground(position)
    local origin, lowest = position + space.UP * SKY, nil
    local x, z = sectors.at(position)
    local terrain = x and z and sectors.ground(x, z)
    for _ = 1, 8 do
        local hit = physics.raycast(origin, -space.UP, 2 * SKY, space.SOLID)
        if not hit then break end
        if hit.entity == terrain then return hit.point end
        lowest, origin = hit.point, hit.point - space.UP * 0.05
    end
    return not terrain and lowest or nil
end

return space
