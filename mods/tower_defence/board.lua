-- What both realms know of the board. A square is the vector of its middle, on the ground.
local board = { rules = assert(data.get("td_rules")) }

---Returns a corner of the road, or `nil` beyond the last.
---@param index integer
---@return vector?
function board.corner(index)
    local corner = board.rules.road[index]
    return corner and vector.create(corner[1], 0, corner[2])
end

---Returns the square that is nearest to a point.
---@param point vector
---@return vector
function board.square(point)
    local size = board.rules.size
    return vector.create(math.clamp(math.round(point.x), 1, size[1]), 0, math.clamp(math.round(point.z), 1, size[2]))
end

---@param square vector
---@return boolean
function board.is_road(square)
    for index = 2, #board.rules.road do
        local from, to = assert(board.corner(index - 1)), assert(board.corner(index))
        if vector.clamp(square, vector.min(from, to), vector.max(from, to)) == square then return true end
    end
    return false
end

---What building on a square would buy: a tower of the chosen kind, or the next level of the one that is there.
---@param square vector
---@param chosen string
---@return table kind
---@return table? level `nil` if the tower has them all.
---@return Entity? tower
function board.offer(square, chosen)
    local tower = world.near(square, 0.1, "tower")[1]
    local kind = assert(data.get(tower and tower.kind or chosen))
    return kind, kind.levels[tower and tower.level + 1 or 1], tower
end

return board
