-- The step by which a guest predicts its character. It does to its state what the controls, the motor and the weapon do
-- to the entity in one tick, in that order.

local look = require("./look")
local moves = require("@std/character/moves")

---@param state any
---@param input table<string, any>
---@param dt number
return function(state, input, dt)
    look(state, input, dt)
    moves.crouch(state, state, input.crouch and state.stance ~= "swim" and state.stance ~= "fly")
    local motor = {
        gait = state,
        entity = state,
        shape = { height = state.height, radius = state.radius },
        stance = state.stance,
        is_crouched = state.is_crouched,
        airborne = state.airborne,
        turning = state.turning,
    }
    state.stance = moves.walk(state, motor, input, dt)
    state.airborne, state.turning = motor.airborne, motor.turning

    local is_alt = input.alt_fire or nil
    if state.sights_zoom and is_alt ~= state.is_alt then
        state.is_alt = is_alt
        state.zoom, state.weapon_pace = is_alt and state.sights_zoom or 1, is_alt and state.sights_pace or nil
    end
end
