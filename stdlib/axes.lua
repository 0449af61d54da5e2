-- Between an entity's own axes and the world's: `local axes = require("@std/axes")`.

local axes = {}

local sin, cos = math.sin, math.cos

---Returns the same angle, within half a turn of 0.
---@param angle number
---@return number
function axes.wrap(angle) return (angle + math.pi) % (2 * math.pi) - math.pi end

---Returns the unit vector along which a rotation faces.
---@param rotation vector
---@return vector
function axes.forward(rotation)
    local level = cos(rotation.x)
    return vector.create(-sin(rotation.y) * level, sin(rotation.x), -cos(rotation.y) * level)
end

---Returns the rotation that faces along a direction, with no roll.
---@param direction vector Of any length.
---@return vector
function axes.rotation_of(direction)
    local level = math.sqrt(direction.x * direction.x + direction.z * direction.z)
    return vector.create(math.atan2(direction.y, level), math.atan2(-direction.x, -direction.z), 0)
end

---Turns a vector by a pitch, a yaw and a roll.
---@param rotation vector
---@param way vector
---@return vector
function axes.rotate(rotation, way)
    local pitch, yaw, roll = rotation.x, rotation.y, rotation.z
    local x, y = way.x * cos(roll) - way.y * sin(roll), way.x * sin(roll) + way.y * cos(roll)
    local z = y * sin(pitch) + way.z * cos(pitch)
    return vector.create(x * cos(yaw) + z * sin(yaw), y * cos(pitch) - way.z * sin(pitch), z * cos(yaw) - x * sin(yaw))
end

---Returns where in the world an offset from an entity is.
---@param entity Entity
---@param offset vector
---@return vector
function axes.to_world(entity, offset) return entity.position + axes.rotate(entity.rotation, offset) end

---Returns the point of a box that is nearest to `point`. The box stands upright, and shares its entity's yaw.
---@param entity Entity
---@param offset vector From the entity to the box's centre.
---@param size vector
---@param point vector
---@return vector
function axes.nearest_in_box(entity, offset, size, point)
    local center, yaw = axes.to_world(entity, offset), vector.create(0, entity.rotation.y, 0)
    local within = vector.clamp(axes.rotate(-yaw, point - center), -size / 2, size / 2)
    return center + axes.rotate(yaw, within)
end

return axes
