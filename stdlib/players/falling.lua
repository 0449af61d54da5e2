-- Ends a fall off the edge of the world.

local placing = require("./placing")

local falling = {}

local DOWN = vector.create(0, -1, 0)
-- Ticks between two looks; the metres of a fall with nothing below; and how far below it looks.
local INTERVAL, FALL_LIMIT, DEPTH = 15, 100, 5000

---@param entity Entity
---@return boolean
local function is_falling_into_nothing(entity)
    local mover = entity.vehicle and entity.vehicle.alive and entity.vehicle or entity
    if entity.dead or entity.stance == "fly" or mover.velocity.y > -1 then return false end
    if physics.water_level(entity.position) then return false end
    return not physics.raycast(entity.position, DOWN, DEPTH, { ignore = { entity, mover } })
end

---Puts a player's character back once it has fallen far with nothing below it, unless a handler deals with it.
---@param player Player
---@param state table
---@param entity Entity
function falling.update(player, state, entity)
    if game.tick % INTERVAL ~= 0 or not entity.stance then return end
    local position, limit = entity.position, entity.fall_limit or FALL_LIMIT
    state.fell_from = limit > 0 and is_falling_into_nothing(entity) and (state.fell_from or position.y) or nil
    if not state.fell_from or state.fell_from - position.y < limit then return end
    state.fell_from = nil
    events.emit("fell_out", entity)
    if entity.alive and not entity.dead and entity.position == position then
        placing.place(entity, player.respawn_position or state.start)
    end
end

return falling
