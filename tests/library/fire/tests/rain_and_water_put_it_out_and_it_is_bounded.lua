data.add("std_fire", { max_cells = 20, max_lights = 2 })
local fire = require("@std/fire")
local v = vector.create

world.class("meadow", { ground_fuel = 1, body = { size = v(400, 2, 400) } })
world.class("crate", { components = { "flammable" } })

test("rain and water put it out and it is bounded", function()
    world.spawn("meadow", { position = v(0, -1, 0) })
    fire.ignite(vector.zero, 25)
    task.wait(1.5)
    test.equal({ fire.count(), world.count("std_bright_flame") }, { 20, 2 })
    weather.rain = 1
    task.wait(3)
    test.equal(fire.count(), 0)

    weather.reset()
    local crate = world.spawn("crate", { position = v(100, 0.5, 0) })
    events.emit("ignite_area", crate.position, 1)
    test.equal({ fire.count() }, { 1, 1 })
    weather.sea_level = 1
    task.wait(0.5)
    test.equal({ fire.count() }, { 0, 0 })
    assert(not crate.burning and not crate.burnt and not fire.ignite(v(-100, 0, 0)))

    weather.sea_level = nil
    crate:send("ignite")
    assert(crate.burning)
    fire.douse(crate.position, 2)
    assert(not crate.burning)
end)
