local ai = require("@std/ai")
require("./_cast")

local v = vector.create

-- A hunt goes to places chosen by chance, and with some seeds takes longer.
test("orders to attack hunt and hold are carried out", { seed = 1 }, function()
    world.spawn("floor", { position = v(0, -0.5, 0) })
    world.spawn("wall", { position = v(0, 1.5, -10) })
    local bot = world.spawn("bot", { position = v(0, 0.9, 0), personality = "player" })
    local bystander =
        world.spawn("person", { position = v(0, 0.9, -12), team = false, max_health = 20, remains = "none" })
    test.equal(ai.wait(bot:order({ goal = "attack", to = bystander }), 10), "done")

    bot:teleport(v(0, 0.9, 0))
    local hidden = world.spawn("person", { position = v(0, 0.9, -12), max_health = 20, remains = "none" })
    task.wait(0.3)
    bot:order({ goal = "hunt" })
    test.wait_until(function() return not hidden.alive end, 12)

    local post = bot.position + v(0, 0, -8)
    local hold = bot:order({ goal = "guard", to = post, radius = 2, leash = 3, seconds = 6 })
    task.wait(2.5)
    bot:send("perceive", { kind = "sound", position = post + v(30, 0, 0) })
    test.equal(ai.wait(hold), "done")
    test.near(bot.position, post, 3.5)
end)
