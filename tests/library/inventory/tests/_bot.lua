-- The classes `floor` and `bot`, which most of these tests share.
require("@std/character")
require("@std/inventory")
require("@std/life")

local v = vector.create

world.class("floor", { body = { size = v(400, 1, 400) } })
world.class("bot", { components = { "character", "life", "armed", "inventory" } })

---Spawns a bot that stands on a floor at the origin.
---@param x number
---@param z number
---@param fields table
---@return Entity
return function(x, z, fields)
    fields.position = v(x, 1.41, z)
    return world.spawn("bot", fields)
end
