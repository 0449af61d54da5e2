local match = require("@std/match")

local v = vector.create
world.class("floor", { body = { size = v(200, 1, 200) } })
world.class("pawn", { components = { "character", "life" } })

test("a pickup comes back after its delay", function()
    world.spawn("floor", { position = v(0, -0.5, 0) })
    world.spawn("pickup_point", { item = "std_medkit", respawn_delay = 2 })
    task.wait(3.5)
    test.equal(world.count("pickup"), 1)
    world.all("pickup")[1]:destroy()
    task.wait(1)
    test.equal(world.count("pickup"), 0)
    task.wait(1.5)
    test.equal(world.all("pickup")[1].item, "std_medkit")
end)
