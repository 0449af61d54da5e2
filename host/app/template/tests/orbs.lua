-- `tidelock test` runs each of these in a fresh world, where waiting takes no time.

test("orbs appear, as many as the setting says", { mode = "yard", settings = { orbs = 3 } }, function()
    task.wait(10)
    test.equal(world.count("orb"), 3)
end)

test("a player collects an orb by walking into it", { mode = "yard", settings = { orbs = 0 } }, function()
    local player = test.player()
    local walker = assert(player.entity)
    local orb = world.spawn("orb", { position = walker.position + walker.forward * 3 })
    test.hold("move", 0, 1)
    test.wait_until(function() return not orb.alive end)
    test.save_and_load()
    test.equal(player.shared.orbs, 1)
end)
