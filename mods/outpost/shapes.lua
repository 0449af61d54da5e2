-- Shorthand for the parts of a model. Each takes a colour, its sizes, and then its offset.

local shapes = {}

---@return Slot
function shapes.box(color, width, height, depth, x, y, z)
    return { color = color, size = vector.create(width, height, depth), offset = vector.create(x, y, z) }
end

---@return Slot
function shapes.sphere(color, radius, x, y, z)
    return { shape = "sphere", color = color, radius = radius, offset = vector.create(x, y, z) }
end

---@return Slot
function shapes.cylinder(color, radius, height, x, y, z)
    return { shape = "cylinder", color = color, radius = radius, height = height, offset = vector.create(x, y, z) }
end

---@return Slot
function shapes.cone(color, radius, height, x, y, z)
    return { shape = "cone", color = color, radius = radius, height = height, offset = vector.create(x, y, z) }
end

---@param part Slot
---@return Slot
function shapes.glowing(part)
    part.glow = true
    return part
end

---@param part Slot
---@return Slot
function shapes.turned(part, pitch, yaw, roll)
    part.rotation = vector.create(pitch, yaw, roll)
    return part
end

---@param part Slot
---@return Slot
function shapes.swaying(part)
    part.sway = 0.2
    return part
end

---Hangs a part from a joint.
---@param joint string
---@param part Slot
---@return Slot
function shapes.on(joint, part)
    part.parent = joint
    return part
end

---A light that comes on at dusk.
---@return Slot
function shapes.lamp(color, radius, x, y, z)
    local light = { color = color, radius = radius, intensity = 1.5, halo = 1.2, night_only = true }
    return { light = light, offset = vector.create(x, y, z) }
end

return shapes
