require("@std/plants")

test("burnt plants lose their leaves for a while", function()
    local tree = world.spawn("tree", { burn_time = 1, regrow_time = 2 })
    local bush = world.spawn("bush", { burn_time = 1, regrow_time = 0, position = vector.create(50, 0, 0) })
    local bark = tree:get_slot("trunk").color
    tree:send("ignite")
    bush:send("ignite")
    task.wait(1.5)
    assert(tree.burnt and not tree:get_slot("crown").visible and tree:get_slot("trunk").color ~= bark)
    task.wait(2)
    assert(not tree.burnt and tree:get_slot("crown").visible and tree:get_slot("trunk").color == bark)
    assert(bush.burnt and not bush:get_slot("root").visible)
end)
