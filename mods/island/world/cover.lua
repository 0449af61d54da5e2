-- What grows on the ground. A sector's `.txt` file starts with a map of it, a letter for each cell: `g` green grass,
-- `f` flowers, `d` dry grass, `.` nothing. A line for each plant and rock follows.

local cover = { SECTOR = 256, CELL = 4 }

local CELLS = cover.SECTOR / cover.CELL
local FUEL = { d = 1, g = 0.3, f = 0.3 }

---Returns the letter at a place within the sector of a file's text.
---@param text string
---@param x number
---@param z number
---@return string
function cover.letter(text, x, z)
    local index = math.floor(z / cover.CELL) % CELLS * (CELLS + 1) + math.floor(x / cover.CELL) % CELLS + 1
    return string.sub(text, index, index)
end

---Returns how well the ground burns, from 0 to 1.
---@param level string
---@param point vector
---@return number
function cover.fuel(level, point)
    local x, z = math.floor(point.x / cover.SECTOR), math.floor(point.z / cover.SECTOR)
    local path = string.format("levels/%s/%d_%d.txt", level, x, z)
    return vfs.exists(path) and FUEL[cover.letter(vfs.read(path) or "", point.x, point.z)] or 0
end

return cover
