net.on("looked", function() mod.shared.has_looked = true end)

test("rigs follow points and the pointer finds the ground", function()
    task.wait(0.5)
    test.equal(mod.shared.has_looked, true)
end)
