local check = require("@check")

local v = vector.create
world.class("crate", { body = { kind = "dynamic", mass = 4, gravity_scale = 0 } })

check.play(function()
    local kicked, pushed = world.spawn("crate"), world.spawn("crate", { position = v(0, 5, 0) })
    local spun = world.spawn("crate", { position = v(0, 10, 0) })
    kicked:apply_impulse(v(8, 0, 0))
    check.near(kicked.velocity, v(2, 0, 0))
    pushed:apply_force(v(240, 0, 0))
    spun:apply_impulse(v(1, 0, 0), v(0, 10, 0.5))
    check.ticks(4)
    check.near(kicked.position, v(0.1, 0, 0))
    check.near(pushed.velocity, v(1, 0, 0), 0.01)
    assert(spun.angular_velocity.y > 0 and spun.rotation.y > 0)
end)
