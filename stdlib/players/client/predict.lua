-- The steps by which a guest predicts a character of `@std/players`. `@std/players/client` requires it.
-- Each does to its state what the controls, the motor and the weapon do to the entity in one tick, in that order.

local looking = require("../looking")
local movement = require("@std/movement")
local moves = require("@std/character/moves")

local ZERO = vector.create(0, 0, 0)

---@param state any
---@param input table<string, any>
---@param dt number
local function aim(state, input, dt)
    local look
    look, state.haste = looking.turn(input.look, input.turn, state.haste, dt)
    if not state.heading then
        look = look / math.max(1, state.zoom or 1)
    elseif state.vehicle and state.vehicle.alive then
        -- The view turns with the vehicle as that is shown, which is a little in the past.
        local driver = state.vehicle.driver
        look =
            looking.ride(state, state, driver ~= nil and game.player ~= nil and driver == game.player.entity, look, dt)
    end
    if look ~= ZERO then state.aim = movement.turn(state.aim, look) end
end

---@param state any
---@param input table<string, any>
---@param dt number
local function walk(state, input, dt)
    aim(state, input, dt)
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
        state.zoom, state.speed_factor = is_alt and state.sights_zoom or 1, is_alt and state.sights_pace or 1
    end
end

net.predict("std:aim", aim)
net.predict("std:walk", walk)
