local ai = require("@std/ai")
require("./_cast")

local v = vector.create

world.class("block", { body = { size = v(1.6, 4, 1.6) } })

test("a carrier shoots on the way and a trapped bot gives up", function()
    world.spawn("floor", { position = v(0, -0.5, 0) })
    for _, side in ipairs({ v(1.5, 0, 0), v(-1.5, 0, 0), v(0, 0, 1.5), v(0, 0, -1.5) }) do
        world.spawn("block", { position = v(-45, 2, 45) + side })
    end
    local trapped = world.spawn("bot", { position = v(-45, 0.9, 45), team = "blue", weapon = "" })
    local escape = trapped:order({ goal = "go_to", to = v(-35, 0, 45), fight = "never" })
    local bot = world.spawn("bot", { position = v(30, 0.9, 10), personality = "player" })
    local enemy = world.spawn("person", { position = v(36, 0.9, -15) })
    test.equal(ai.wait(bot:order({ goal = "go_to", to = v(30, 0, -20), fight = "moving" }), 8), "done")
    assert(enemy.health < enemy.max_health)
    bot:destroy()
    test.equal(ai.wait(escape, 21), "failed")
end)
