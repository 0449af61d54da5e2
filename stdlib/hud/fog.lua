-- Fog of war. The ground is a grid, and what a player has explored is one string of runs of cells, row by row from the
-- north: three 16-bit numbers each, for the row and its first and last column. Both realms read it with this module.
local fog = {}

local RUN, RUN_BYTES, FARTHEST = "<i2i2i2", 6, 32000
fog.CELL = 25
fog.MOST_RUNS = 10000

---Returns the number of runs.
---@param explored string
---@return integer
function fog.count(explored) return math.floor(#explored / RUN_BYTES) end

---Returns a run's row, and its first and last column.
---@param explored string
---@param index integer
---@return integer, integer, integer
function fog.run(explored, index)
    local row, first, last = string.unpack(RUN, explored, (index - 1) * RUN_BYTES + 1)
    return row, first, last
end

---Returns the index of the first run that does not end before a cell.
---@param explored string
---@param row integer
---@param column integer
---@return integer
function fog.search(explored, row, column)
    local low, high = 1, fog.count(explored) + 1
    while low < high do
        local middle = math.floor((low + high) / 2)
        local its_row, _, last = fog.run(explored, middle)
        if its_row < row or its_row == row and last < column then
            low = middle + 1
        else
            high = middle
        end
    end
    return low
end

---@param explored string
---@param position vector
---@return boolean
function fog.contains(explored, position)
    local row, column = math.floor(position.z / fog.CELL), math.floor(position.x / fog.CELL)
    local index = fog.search(explored, row, column)
    if index > fog.count(explored) then return false end
    local its_row, first = fog.run(explored, index)
    return its_row == row and first <= column
end

---@param explored string
---@param row integer
---@param first integer
---@param last integer
---@return string
local function add_run(explored, row, first, last)
    local from = fog.search(explored, row, first - 1)
    local after = from
    while after <= fog.count(explored) do
        local its_row, its_first, its_last = fog.run(explored, after)
        if its_row ~= row or its_first > last + 1 then break end
        if its_first <= first and its_last >= last then return explored end
        first, last, after = math.min(first, its_first), math.max(last, its_last), after + 1
    end
    if after == from and fog.count(explored) >= fog.MOST_RUNS then return explored end
    local head, tail = explored:sub(1, (from - 1) * RUN_BYTES), explored:sub((after - 1) * RUN_BYTES + 1)
    return head .. string.pack(RUN, row, first, last) .. tail
end

---Returns the string with a disc added.
---@param explored string
---@param center vector
---@param radius number
---@return string
function fog.reveal(explored, center, radius)
    local x, z, cells = center.x / fog.CELL, center.z / fog.CELL, radius / fog.CELL
    if math.max(math.abs(x), math.abs(z)) + cells > FARTHEST then return explored end
    for row = math.floor(z - cells), math.floor(z + cells) do
        local half = math.sqrt(math.max(0, cells ^ 2 - (row + 0.5 - z) ^ 2))
        if half > 0 or row == math.floor(z) then
            explored = add_run(explored, row, math.floor(x - half), math.floor(x + half))
        end
    end
    return explored
end

return fog
