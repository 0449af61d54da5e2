-- Chooses what a player's client predicts.

local prediction = {}

local ZERO, DOWN = vector.create(0, 0, 0), vector.create(0, -1, 0)
-- Ticks between two looks at what a character stands on.
local FOOTING_TICKS = 6

-- selene: allow(mixed_table)
local AIM = {
    "aim",
    "zoom",
    "vehicle",
    haste = "player.controls.turning",
    heading = "player.controls.heading",
    idle = "player.controls.idle",
}

-- selene: allow(mixed_table)
local WALK = {
    "position",
    "rotation",
    "aim",
    "zoom",
    "stance",
    "eye_height",
    "half_height",
    "height",
    "radius",
    "crouch_height",
    "walk_speed",
    "sprint_speed",
    "crouch_speed",
    "swim_speed",
    "fly_speed",
    "jump_speed",
    "speed_factor",
    "weapon_pace",
    "gravity",
    "ground_acceleration",
    "air_acceleration",
    "turn_angle",
    "turn_angle_moving",
    "turn_speed",
    "sights_zoom",
    "sights_pace",
    is_alt = "weapon.is_alt",
    haste = "player.controls.turning",
    is_crouched = "motor.is_crouched",
    airborne = "motor.airborne",
    turning = "motor.turning",
}

local AIM_STEP, WALK_STEP = "@std/players/client/look", "@std/players/client/walk"
local FIELDS = { [AIM_STEP] = AIM, [WALK_STEP] = WALK }

---Whether a character last stood on something that moves. A client sees such a thing late, and cannot ride it.
---@param entity Entity
---@param state table
---@return boolean
local function is_carried(entity, state)
    if game.tick % FOOTING_TICKS ~= 0 then return state.is_carried end
    if entity.grounded then
        local hit = physics.raycast(entity.position, DOWN, entity.half_height + 0.3, { ignore = entity })
        local under, old = hit and hit.entity, state.under
        local pose = under and under.position + under.forward or ZERO
        local has_moved = under and under == old and vector.magnitude(pose - state.under_pose) > 0.005
        state.is_carried = under and (has_moved or under ~= old and vector.magnitude(under.velocity) > 0.05)
        state.under, state.under_pose = under or false, pose
    elseif entity.stance == "swim" or entity.stance == "fly" then
        state.is_carried = false
    end
    return state.is_carried
end

---Has a player's client predict as much as it can know, unless a mod has it predict something else.
---@param player Player
---@param state table
---@param entity Entity? What their actions steer in this tick.
function prediction.choose(player, state, entity)
    local step
    if entity and entity.alive and entity.is_predicted ~= false then
        local is_held = entity.locked or entity.parent or entity.vehicle or entity.awaits_ground
        step = entity.motor and entity.half_height and not (is_held or is_carried(entity, state)) and WALK_STEP
            or AIM_STEP
    end
    local current = player:prediction()
    if current ~= step and (not current or FIELDS[current]) then player:predict(step, FIELDS[step]) end
end

return prediction
