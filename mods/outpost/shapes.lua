-- Shorthand for the parts of a model. Each takes a colour, its sizes, and then its offset.

local shapes = {}

---@return Model
function shapes.box(color, width, height, depth, x, y, z)
    return { color = color, size = vector.create(width, height, depth), offset = vector.create(x, y, z) }
end

---@return Model
function shapes.sphere(color, radius, x, y, z)
    return { shape = "sphere", color = color, radius = radius, offset = vector.create(x, y, z) }
end

---@return Model
function shapes.cylinder(color, radius, height, x, y, z)
    return { shape = "cylinder", color = color, radius = radius, height = height, offset = vector.create(x, y, z) }
end

---@return Model
function shapes.cone(color, radius, height, x, y, z)
    return { shape = "cone", color = color, radius = radius, height = height, offset = vector.create(x, y, z) }
end

---@param part Model
---@return Model
function shapes.glowing(part)
    part.glow = true
    return part
end

---@param part Model
---@return Model
function shapes.turned(part, pitch, yaw, roll)
    part.rotation = vector.create(pitch, yaw, roll)
    return part
end

return shapes
