-- The step by which a guest predicts its aim. It does to its state what the controls do to the entity.

local looking = require("../looking")
local movement = require("@std/movement")

local ZERO = vector.create(0, 0, 0)

---@param state any
---@param input table<string, any>
---@param dt number
return function(state, input, dt)
    local look, haste = looking.turn(input.look, input.turn, state.haste, dt)
    state.haste = haste
    if not state.heading then
        look = look / math.max(1, state.zoom or 1)
    elseif state.vehicle and state.vehicle.alive then
        -- The view turns with the vehicle as that is shown, which is a little in the past.
        local driver, own = state.vehicle.driver, game.player and game.player.entity
        look = looking.ride(state, state, driver ~= nil and driver == own, look, dt)
    end
    if look ~= ZERO then state.aim = movement.turn(state.aim, look) end
end
