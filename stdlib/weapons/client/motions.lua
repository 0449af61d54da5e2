-- How the weapon in the first-person view moves: keys of a share of the time, a shift, and a turn.

local v = vector.create
local ZERO = vector.zero
local DRAWN = { v(-0.03, 0.02, 0.08), v(0, 0, 0.25) }

-- stylua: ignore
local MOTIONS = {
    draw = { { 0, v(0.04, -0.3, 0.1), v(-0.9, 0, 0) }, { 1, ZERO, ZERO } },
    reload = {
        { 0, ZERO, ZERO },
        { 0.2, v(-0.04, -0.03, 0), v(0.4, 0.45, -0.5) },
        { 0.55, v(-0.04, -0.07, 0), v(0.3, 0.5, -0.65) },
        { 0.65, v(-0.04, -0.01, 0), v(0.48, 0.45, -0.5) },
        { 0.82, v(-0.02, -0.04, 0.03), v(0.15, 0.2, -0.2) },
        { 1, ZERO, ZERO },
    },
    throw = {
        { 0, ZERO, ZERO }, { 0.25, v(0.1, -0.3, 0), v(-0.6, 0, 0) }, { 0.7, v(0.1, -0.3, 0), v(-0.6, 0, 0) }, { 1, ZERO, ZERO },
    },
    melee_1 = {
        { 0, ZERO, ZERO }, { 0.25, v(0.12, 0.16, 0.05), v(-0.2, -1.1, -1) },
        { 0.5, v(-0.5, 0.02, -0.1), v(-1.15, 1, -1.3) }, { 1, ZERO, ZERO },
    },
    melee_2 = {
        { 0, v(-0.4, 0.02, -0.1), v(-1, 0.8, -1) }, { 0.25, v(-0.5, 0.16, 0), v(-0.3, 1, 1) },
        { 0.5, v(0.15, 0, -0.1), v(-1.15, -1.3, 1.3) }, { 1, ZERO, ZERO },
    },
    melee_3 = {
        { 0, ZERO, ZERO }, { 0.32, v(-0.15, 0.35, 0.05), v(0.7, -0.2, 0) },
        { 0.52, v(-0.24, -0.05, -0.15), v(-1.4, -0.2, 0) }, { 1, ZERO, ZERO },
    },
    bow_draw = { { 0, ZERO, ZERO }, { 1, DRAWN[1], DRAWN[2] } },
    bow_release = { { 0, DRAWN[1], DRAWN[2] }, { 0.15, v(-0.03, 0.02, -0.05), v(-0.1, 0, 0.2) }, { 1, ZERO, ZERO } },
}

local motions = {}

---Returns the shift and the turn of a motion, `age` seconds after it began.
---@param name string
---@param age number
---@param seconds number?
---@return vector, vector
function motions.pose(name, age, seconds)
    local keys = MOTIONS[name]
    if not keys then return ZERO, ZERO end
    local share = age / math.max(seconds or 1, 0.01)
    for index = 2, #keys do
        local from, to = keys[index - 1], keys[index]
        if share < to[1] then
            local part = (share - from[1]) / (to[1] - from[1])
            part = part * part * (3 - 2 * part)
            return from[2] + (to[2] - from[2]) * part, from[3] + (to[3] - from[3]) * part
        end
    end
    return keys[#keys][2], keys[#keys][3]
end

return motions
