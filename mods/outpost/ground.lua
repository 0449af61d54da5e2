local v = vector.create
local SKY = 400

---Returns the point so high above whatever stands still at a place, or above the sea if its sector has yet to load.
---@param x number
---@param z number
---@param height? number
---@return vector
return function(x, z, height)
    local hit = physics.raycast(v(x, SKY, z), v(0, -1, 0), SKY * 2, { static = true })
    return v(x, (hit and hit.point.y or 0) + (height or 0), z)
end
