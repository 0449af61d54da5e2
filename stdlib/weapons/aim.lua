-- Where things look, and the arithmetic of scattering, leading and lobbing.

local v = vector.create
local UP = v(0, 1, 0)

local aim = {}

---Returns where shots start and the way that they go. A thing that is no character shoots along its `forward`.
---@param e Entity
---@return vector, vector
function aim.line(e)
    if e.mounted_gun then return e.mounted_gun:line(e) end
    if e.eye then return e:eye(), e:aim_direction() end
    return e.position, e.forward
end

---Returns a filter that passes through a shooter and what it sits in.
---@param e Entity?
---@return Filter?
function aim.filter(e)
    if not e or not e.alive then return nil end
    return { ignore = e.vehicle and e.vehicle.alive and { e, e.vehicle } or e }
end

---Returns the same for what arrives at once. A player's shot then meets others where that player sees them.
---@param e Entity?
---@return Filter?
function aim.instant_filter(e)
    local filter = aim.filter(e)
    if e and filter then filter.seen_by = e.player end
    return filter
end

---Returns a direction at random within `spread` radians of another.
---@param direction vector
---@param spread number
---@return vector
function aim.scatter(direction, spread)
    if spread <= 0 then return direction end
    local right = math.abs(direction.y) < 0.999 and vector.normalize(vector.cross(direction, UP)) or v(1, 0, 0)
    local angle, off = math.random() * 2 * math.pi, spread * math.sqrt(math.random())
    local aside = right * math.cos(angle) + vector.cross(right, direction) * math.sin(angle)
    return direction * math.cos(off) + aside * math.sin(off)
end

---Returns the direction in which to throw to reach a point, and the seconds of the flight. Out of reach, it is 45°.
---@param way vector # From the thrower to the point.
---@param speed number
---@param gravity number
---@param is_high? boolean # The steeper of the two arcs.
---@return vector, number
function aim.lob(way, speed, gravity, is_high)
    local flat = math.sqrt(way.x ^ 2 + way.z ^ 2)
    if flat < 0.01 then return way.y < 0 and -UP or UP, math.abs(way.y) / speed end
    if gravity <= 0 then return vector.normalize(way), vector.magnitude(way) / speed end
    local square = speed ^ 4 - gravity * (gravity * flat ^ 2 + 2 * way.y * speed ^ 2)
    local root = math.sqrt(math.max(0, square)) * (is_high and 1 or -1)
    local pitch = square < 0 and math.pi / 4 or math.atan2(speed ^ 2 + root, gravity * flat)
    local level = math.cos(pitch)
    return v(way.x / flat * level, math.sin(pitch), way.z / flat * level), flat / (speed * level)
end

---Returns where a target that keeps its pace on the ground will be when a missile gets there, and the way to throw.
---@param origin vector
---@param point vector
---@param velocity vector
---@param def Item
---@param is_high? boolean
---@return vector, vector
function aim.lead(origin, point, velocity, def, is_high)
    local ahead, pace = point, v(velocity.x, 0, velocity.z)
    for _ = 1, 3 do
        local _, seconds = aim.lob(ahead - origin, def.speed, def.gravity, is_high)
        ahead = point + pace * seconds
    end
    return ahead, (aim.lob(ahead - origin, def.speed, def.gravity, is_high))
end

return aim
