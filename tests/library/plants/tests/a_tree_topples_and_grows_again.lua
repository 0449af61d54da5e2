require("@std/plants")
local v = vector.create

world.class("floor", { body = { size = v(100, 2, 100) } })

test("a tree topples and grows again", function()
    world.spawn("floor", { position = v(0, -1, 0) })
    local tree = world.spawn("tree", { regrow_time = 1, lie_time = 4 })
    local function is_standing() return physics.raycast(v(0, 2, 5), v(0, 0, -1), 10) ~= nil end
    tree:send("damage", { amount = 200, kind = "bullet" })
    assert(is_standing() and not tree.felled)
    tree:send("damage", { amount = 100, kind = "blast", direction = v(1, 0, 0) })
    task.wait(3.5)
    assert(tree.felled and not is_standing())
    test.near(tree.log.position, v(3.5, 0.25, 0), 1.5)
    task.wait(1)
    assert(not tree:get_slot("root").visible)
    task.wait(10)
    assert(is_standing() and not tree.felled and not tree.burnt and world.count() == 2)
    test.equal({ tree.position, tree.rotation, tree:get_slot("root").scale }, { vector.zero, vector.zero, vector.one })
end)
