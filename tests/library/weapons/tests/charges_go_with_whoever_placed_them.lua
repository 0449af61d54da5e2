require("@std/weapons")

world.class("wall", { body = { size = vector.create(20, 20, 1) } })
world.class("sapper", { components = { "armed" }, properties = { weapon = "std_charge" } })

test("charges go with whoever placed them", function()
    local wall, sapper = world.spawn("wall", { position = vector.create(0, 0, -2) }), world.spawn("sapper")
    task.wait(1)
    assert(sapper:discharge())
    task.wait(1)
    test.equal(#wall:children(), 1)
    sapper:destroy()
    test.equal(#wall:children(), 0)
end)
