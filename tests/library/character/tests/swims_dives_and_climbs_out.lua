local props = require("@props")
require("@std/character")
require("@std/life")

local v = vector.create

world.class("walker", { components = { "character", "life" } })

test("swims dives and climbs out", function()
    weather.sea_level = 0
    props.block(v(0, -8.5, 0), v(40, 1, 40))
    props.block(v(0, -3.7, -5), v(10, 8.6, 6))
    props.block(v(5, 0, 0), v(6, 16, 4))
    local walker = world.spawn("walker", { position = v(0, 9, 0) })
    task.wait(3.5)
    test.equal({ walker.stance, walker.health }, { "swim", 100 })
    test.near(walker:eye().y, 0.3, 0.1)
    walker.intent.crouch = true
    task.wait(0.6)
    assert(walker:eye().y < -0.5)
    walker.intent.crouch = false
    walker:move_toward(v(1, 0, 0))
    task.wait(1.8)
    test.equal(walker.stance, "swim") -- a cliff is too high
    walker:move_toward(v(0, 0, -1))
    task.wait(1.9)
    test.equal(walker.stance, "stand")
    test.near(walker:feet().y, 0.6, 0.05)
end)
