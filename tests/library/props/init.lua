-- Scenery that several groups of tests build with.
local props = {}

world.class("block", { body = {} })

---Spawns a static box.
---@param position vector
---@param size vector
---@return Entity
function props.block(position, size) return world.spawn("block", { position = position, body = { size = size } }) end

return props
