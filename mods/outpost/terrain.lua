-- The valley: one heightfield, shaped and coloured from data/valley.toml while loading.

local plan = assert(data.get("outpost_terrain"))

local CELL = plan.size / plan.cells
local GRASS, MEADOW, DIRT = vector.create(66, 108, 52), vector.create(132, 150, 68), vector.create(164, 138, 100)
local STONE, SNOW = vector.create(116, 114, 118), vector.create(240, 242, 248)

---Eases from 0 to 1 as `value` goes from `low` to `high`.
---@return number
local function ramp(value, low, high)
    local t = (value - low) / (high - low)
    return t <= 0 and 0 or t >= 1 and 1 or t * t * (3 - 2 * t)
end

local function mix(from, to, share) return from + (to - from) * share end

local function length(x, z) return math.sqrt(x * x + z * z) end

---Smooth bumps between -1 and 1, about `size` metres across.
---@return number
local function bumps(x, z, size)
    x, z = x / size * 3, z / size * 3
    return math.sin(x + 1.3 * math.sin(z * 0.7 + 1)) * math.cos(z + 1.7 * math.sin(x * 0.6 + 2))
end

---@return number
local function distance_to_track(x, z)
    local nearest = math.huge
    for _, track in ipairs(plan.tracks) do
        local dx, dz, px, pz = track[3] - track[1], track[4] - track[2], x - track[1], z - track[2]
        local along = math.max(0, math.min(1, (px * dx + pz * dz) / (dx * dx + dz * dz)))
        nearest = math.min(nearest, length(px - dx * along, pz - dz * along))
    end
    return nearest
end

---@return number height
---@return vector color
local function survey(x, z)
    local rim, mottle = ramp(length(x, z), plan.valley_radius, plan.size / 2), bumps(z, x, 21)
    local height, bare = 1.5 + 2.4 * bumps(x, z, 42) + 0.5 * mottle, 0
    if rim > 0 then
        height = height + rim * (46 - 24 * math.abs(bumps(x, z, 60)) + 5 * mottle)
    else
        bare = ramp(distance_to_track(x, z), 3.8, 0.8)
        for _, clearing in ipairs(plan.clearings) do
            local beyond = length(x - clearing.x, z - clearing.z) - clearing.radius
            height = mix(height, clearing.height, ramp(beyond, 20, 0))
            bare = math.max(bare, clearing.is_bare and ramp(beyond, 0, -7) or 0)
        end
    end

    local line = height + 3 * mottle
    if line > 20 then return height, mix(STONE, SNOW, ramp(line, 33, 39)) end
    return height, mix(mix(mix(GRASS, MEADOW, 0.45 + 0.35 * mottle), DIRT, bare), STONE, ramp(line, 12, 20))
end

---@return number[][] heights
---@return string[][] colors
local function survey_all()
    -- Formatting a colour costs more than finding it, so near ones share a string.
    local heights, colors, palette = {}, {}, {}
    for row = 1, plan.cells + 1 do
        heights[row], colors[row] = {}, {}
        for column = 1, plan.cells + 1 do
            local height, color = survey((column - 1) * CELL - plan.size / 2, (row - 1) * CELL - plan.size / 2)
            local rgb = vector.dot(vector.floor(color / 4) * 4, vector.create(65536, 256, 1))
            palette[rgb] = palette[rgb] or string.format("#%06x", rgb)
            heights[row][column], colors[row][column] = height, palette[rgb]
        end
    end
    return heights, colors
end

local heights, colors = survey_all()
local size = vector.create(plan.size, 1, plan.size)
world.class("terrain", {
    body = { shape = "heightfield", size = size, heights = heights, friction = 0.9 },
    model = { shape = "heightfield", size = size, heights = heights, colors = colors },
})

local terrain = {}

---@return integer index
---@return number share Of the way to the next.
local function locate(coordinate)
    local cells = math.max(0, math.min(plan.cells - 0.001, (coordinate + plan.size / 2) / CELL))
    return math.floor(cells) + 1, cells % 1
end

---Returns the point of the ground at `x` and `z`, or `above` metres over it.
---@param x number
---@param z number
---@param above number?
---@return vector
function terrain.ground(x, z, above)
    local column, east = locate(x)
    local row, south = locate(z)
    local near, far = heights[row], heights[row + 1]
    local height = mix(mix(near[column], near[column + 1], east), mix(far[column], far[column + 1], east), south)
    return vector.create(x, height + (above or 0), z)
end

---Returns whether a tree or a rock would be in nobody's way there.
---@param x number
---@param z number
---@return boolean
function terrain.is_wild(x, z)
    for _, clearing in ipairs(plan.clearings) do
        if length(x - clearing.x, z - clearing.z) < clearing.radius + 3 then return false end
    end
    return distance_to_track(x, z) > 6 and terrain.ground(x, z).y < 15
end

return terrain
