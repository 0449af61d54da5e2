local props = require("@props")
require("@std/character")
require("@std/life")

local v = vector.create

world.class("walker", { components = { "character", "life" }, properties = { armor = 50 } })

test("hovers in flight and is hurt by the fall", function()
    props.block(v(0, -0.5, 0), v(40, 1, 40))
    local high = world.spawn("walker", { position = v(0, 8.9, 0), flying = true })
    local low = world.spawn("walker", { position = v(5, 3.9, 0) })
    task.wait(0.8)
    test.near(high.position, v(0, 8.9, 0), 0.01)
    test.equal({ high.stance, low.stance, low.health }, { "fly", "stand", 100 })
    high:set_flying(false)
    task.wait(1.2)
    test.near(high.health, 100 - (8 - 4) * 12, 5)
end)
