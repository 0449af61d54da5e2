local players = require("@std/players")
require("@std/inventory")
require("@std/vehicles")
require("@std/weapons")

local v = vector.create

-- For what the tests type at the console.
game.provide("players", players)

world.class("block", { body = {} })
world.class("thing", {})
world.class("walker", { components = { "character", "life", "armed" }, properties = { fall_damage = 0 } })
world.class("person", { extends = "walker", model = require("@std/humanoid").model({}) })

---@param position vector
---@param size vector
---@param rotation vector?
local function block(position, size, rotation)
    world.spawn("block", { position = position, rotation = rotation, body = { size = size } })
end

events.on("start", function()
    block(v(0, -2, -4), v(26, 4, 18))
    block(v(0, -3.5, 9), v(26, 1, 8))
    local water = { parts = { { water = { size = v(26, 0, 8), waves = 1 } } } }
    world.spawn("thing", { position = v(0, -0.4, 9), model = water })
    for side = -1, 1, 2 do
        block(v(side * 12, 2, 0), v(1, 12, 26))
        block(v(0, 2, side * 12), v(26, 12, 1))
    end
    for stair = 1, 4 do
        block(v(4 + stair * 0.5, stair * 0.125, -2), v(0.5, stair * 0.25, 4))
    end
    block(v(-6, 0.3, -3), v(5, 0.4, 4), v(0, 0.3, 0.35))
    block(v(-6, 1.7, 2), v(4, 0.4, 3))
    block(v(7, 1, -8), v(6, 2, 0.4), v(0, 0.6, 0))
    block(v(7, 1, -8), v(6, 2, 0.4), v(0, -0.4, 0))
    world.spawn("block", { position = v(-7, 0, -8), body = { shape = "sphere", radius = 1.5 } })
end)

events.on("player_joined", function(player) players.spawn(player, "walker", { position = v(0, 0, 0) }) end)
