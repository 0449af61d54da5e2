-- The pointer in the top view: it sends clicks to the simulation, and marks where they fell.

local pointing = {}

local UP = vector.create(0, 1, 0)
local NEAREST, FARTHEST = 8, 60
-- Seconds between clicks while the button is held, and for which a click is marked.
local REPEAT, MARK = 0.25, 0.6

local clicked_at, clicked = -math.huge, nil

---@param center vector
---@param radius number
---@param color string
local function ring(center, radius, color)
    local last = center + vector.create(radius, 0, 0)
    for step = 1, 20 do
        local point = center + vector.create(math.cos(step * math.pi / 10), 0, math.sin(step * math.pi / 10)) * radius
        draw.line(last, point, color, 0.05)
        last = point
    end
end

---@param rig Rig
---@param entity Entity
---@param view table
function pointing.update(rig, entity, view)
    rig.length = math.max(NEAREST, math.min(FARTHEST, rig.length * 0.9 ^ input.value("distance")))
    if not entity.vehicle then ring(entity.position - UP * ((entity.half_height or 0.9) - 0.06), 0.55, "#ffffff") end
    local age, pointer = game.time - clicked_at, input.pointer
    if clicked and age < MARK then ring(clicked + UP * 0.06, 0.6 * (1 - age / MARK) + 0.1, "#ffd060") end
    local ray = pointer and camera.ray(pointer)
    if view.locked or not (ray and camera.position) then return end

    local hit = physics.raycast(camera.position, ray, 500, { ignore = entity })
    if not hit then return end
    local other = hit.entity
    if other.half_height and not other.dead then
        local is_foe = other.team and entity.team and other.team ~= entity.team
        ring(other.position - UP * (other.half_height - 0.06), 0.55, is_foe and "#ff5040" or "#60e080")
    end
    if input.pressed("select") or input.value("select") and age > REPEAT then
        clicked_at, clicked = game.time, hit.point
        net.send("std:click", hit.point, other.id)
    end
end

return pointing
