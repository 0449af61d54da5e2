-- The small motions of the head: it eases into a crouch and up steps, bobs, dips on landing, and kicks with recoil.

local ZERO, LEVEL = vector.create(0, 0, 0), vector.create(1, 0, 1)
-- The most metres by which the eye trails a step up or down.
local STEP = 0.45

local feel = { bob = ZERO }

local kick, kicked, dip, dipped, stride, pace, shots = ZERO, ZERO, 0, 0, 0, 0, 0
local stature, floor

net.on("std:recoil", function(radians)
    shots = shots + 1
    kick = kick + vector.create(1, math.sin(shots * 2.4) * 0.3, 0) * math.min(radians, 0.3)
end)
net.on("std:land", function(speed) dip = math.min(0.4, speed * 0.03) end)

---@param rate number
---@param dt number
---@return number
local function closing(rate, dt) return 1 - math.exp(-rate * dt) end

function feel.reset()
    kick, kicked, dip, dipped, stature, floor = ZERO, ZERO, 0, 0, nil, nil
end

---@param entity Entity
---@param motion number
---@param dt number
---@return number height Of the eye above the entity's centre.
---@return vector kick To add to the view's rotation.
function feel.update(entity, motion, dt)
    local half = entity.half_height or 0.9
    local feet, tall = entity.position.y - half, half + (entity.eye_height or 0.7)
    local is_walking = entity.stance == "stand" or entity.stance == "crouch"
    stature = (stature or tall) + (tall - (stature or tall)) * closing(12, dt)
    if floor and math.abs(floor - feet) < 1 and (is_walking or feel.trail ~= 0) then
        local from = is_walking and floor or feet + feel.trail
        floor = feet + math.max(-STEP, math.min(STEP, (from - feet) * (1 - closing(20, dt))))
    else
        floor = feet
    end
    feel.trail = floor - feet

    local speed = is_walking and vector.magnitude(entity.velocity * LEVEL) or 0
    pace = pace + (math.min(speed / 7, 1) - pace) * closing(8, dt)
    stride = stride + speed * dt * math.pi / (1 + speed * 0.2)
    dip, kick = dip * (1 - closing(9, dt)), kick * (1 - closing(9, dt))
    dipped, kicked = dipped + (dip - dipped) * closing(25, dt), kicked + (kick - kicked) * closing(45, dt)
    local nod = math.cos(stride * 2) * pace
    feel.bob = vector.create(math.sin(stride) * pace * 0.012, nod * 0.006 - dipped * 0.08, 0) * motion
    return floor + stature - entity.position.y + (nod * 0.025 - dipped) * motion, kicked
end

return feel
