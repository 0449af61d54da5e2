-- Draws grass and flowers around a point. They are no entities: call `tufts.draw(eye)` in each frame.

local cover = require("../cover")

local tufts = {}

local v = vector.create
local CELL, RANGE, SINKING = cover.CELL, 30, 9
local MOST_CELLS, RAYS_A_FRAME = 4000, 300
local MODELS = {
    g = { file = "models/green_tufts.glb", sway = 0.05 },
    d = { file = "models/dry_tufts.glb", sway = 0.05 },
    f = { file = "models/flowers.glb", sway = 0.05 },
}

local cells, count, source, text = {}, 0, nil, ""

---Returns what grows in a cell, `false` for nothing, or `nil` while its ground is not there.
---@return table|false|nil
local function survey(x, z)
    local middle = (v(math.floor(x / cover.SECTOR), 0, math.floor(z / cover.SECTOR)) + v(0.5, 0, 0.5)) * cover.SECTOR
    if not (source and source.alive and source.position == middle) then
        source = world.near(middle, 1, "flora")[1]
        text = source and vfs.read(source.file) or ""
    end
    if not source then return nil end
    local model = MODELS[cover.letter(text, x, z)]
    if not model then return false end
    local hit = physics.raycast(v(x, 250, z), v(0, -1, 0), 260)
    if not hit then return nil end
    if not hit.entity:is_a("ground") then return false end
    local yaw, normal = (x * 12.9 + z * 7.3) % 6.28, hit.normal
    local sin, cos = math.sin(yaw), math.cos(yaw)
    local rotation = v(math.asin(normal.x * sin + normal.z * cos), yaw, math.asin(normal.z * sin - normal.x * cos))
    return { model = model, position = hit.point, rotation = rotation }
end

---@param eye vector
function tufts.draw(eye)
    if count > MOST_CELLS then
        cells, count = {}, 0
    end
    local rays = RAYS_A_FRAME
    for row = math.floor((eye.z - RANGE) / CELL), math.floor((eye.z + RANGE) / CELL) do
        for column = math.floor((eye.x - RANGE) / CELL), math.floor((eye.x + RANGE) / CELL) do
            local key = row * 8192 + column
            local cell = cells[key]
            if cell == nil and rays > 0 then
                cell = survey(column * CELL + 0.1, row * CELL + 0.1)
                cells[key], count, rays = cell, count + 1, rays - 1
            end
            local margin = cell and RANGE - vector.magnitude(cell.position - eye) or 0
            -- The farthest sink into the ground, so that none pops up.
            local sunk = math.max(0, 1 - margin / SINKING) * 0.55
            if cell and margin > 0 then draw.model(cell.model, cell.position - v(0, sunk, 0), cell.rotation) end
        end
    end
end

return tufts
