require("@std/plants")
local v = vector.create

world.class("floor", { body = { size = v(100, 2, 100) } })
world.class("sleeper", { properties = { health = 100 } })

test("a tree does not grow solid around someone", function()
    world.spawn("floor", { position = v(20, -1, 0) })
    local tree = world.spawn("tree", { regrow_time = 0.1, lie_time = 0.1 })
    world.spawn("bush", { position = v(0, 0.5, 0.2) })
    local sleeper = world.spawn("sleeper", { position = v(0.3, 2.2, 0) })
    tree:fell(v(1, 0, 0))
    task.wait(10)
    assert(tree.felled)
    sleeper:destroy()
    task.wait(1)
    assert(not tree.felled)
end)
