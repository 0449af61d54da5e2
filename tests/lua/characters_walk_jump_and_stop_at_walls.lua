local check = require("@check")

local v = vector.create
world.class("thing", {})
world.class("walker", {
    body = { kind = "character", shape = "capsule", radius = 0.4, height = 1.8 },
    on_update = function(self) self.velocity = v(12, self.velocity.y, 0) end,
})

check.play(function()
    world.spawn("thing", { body = { shape = "heightfield", size = v(8, 1, 8), heights = { { -1, 1 }, { -1, 1 } } } })
    world.spawn("thing", { body = { size = v(1, 10, 8) }, position = v(2.5, 0, 0) })
    local walker = world.spawn("walker", { position = v(0, 0.95, 0) })
    check.ticks(15)
    check.near(walker.position, v(1.6, 1.32, 0), 0.08)
    assert(walker.grounded)
    walker.velocity = v(0, 5, 0)
    check.ticks(4)
    assert(not walker.grounded and walker.position.y > 1.55)

    local stop = physics.slide({ shape = "sphere" }, v(0, 3, 3), v(5, 0, 0))
    check.near(stop, v(1.5, 3, 3), 0.05)
end)
