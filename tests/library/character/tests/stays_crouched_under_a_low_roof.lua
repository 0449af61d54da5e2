local props = require("@props")
require("@std/character")

local v = vector.create

world.class("walker", { components = { "character" } })

test("stays crouched under a low roof", function()
    props.block(v(0, -0.5, 0), v(40, 1, 40))
    props.block(v(0, 1.9, -2), v(4, 1, 2))
    local walker = world.spawn("walker", { position = v(0, 0.91, 0) })
    walker:move_toward(v(0, 0, -1))
    task.wait(0.5)
    assert(walker.position.z > -1, "it has walked through the roof")
    walker.intent.crouch = true
    task.wait(0.6)
    walker.intent.crouch = false
    test.ticks(3)
    test.equal(walker.stance, "crouch")
    test.near(walker:feet().y, 0, 0.03)
    test.near(walker:eye().y, 1.15, 0.03)
    task.wait(1)
    test.equal(walker.stance, "stand")
    test.near(walker:eye().y, 1.65, 0.03)
end)
