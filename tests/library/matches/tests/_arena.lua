-- The floor and the class `pawn`, which most of these tests share.
require("@std/match")

local arena = {}

world.class("floor", { body = { size = vector.create(200, 1, 200) } })
world.class("pawn", { components = { "character", "life" } })

events.on("start", function() world.spawn("floor", { position = vector.create(0, -0.5, 0) }) end)

---Kills a member of the match.
---@param victim table
---@param killer? table
function arena.kill(victim, killer) victim.entity:kill({ amount = 1, attacker = killer and killer.entity }) end

return arena
