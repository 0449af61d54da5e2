local notes = require("@notes")
local v = vector.create

local wheels = {}
for index, corner in ipairs({ v(-1, 0, -1), v(1, 0, -1), v(-1, 0, 1), v(1, 0, 1) }) do
    wheels[index] = { offset = corner * v(0.9, 0, 1.3) - v(0, 0.5, 0) }
end
world.class("floor", { body = { size = v(40, 2, 100) } })
world.class("walker", { body = { kind = "character", shape = "capsule", radius = 0.4, height = 1.8 } })
world.class("cart", {
    body = { kind = "dynamic", size = v(1.8, 0.8, 4), mass = 1000, wheels = wheels },
    on_collision = function(_, other) notes.add(other.class:match(":(.*)")) end,
})

test("brakes hold on a slope and characters stop nothing", function()
    world.spawn("floor", { position = v(0, -1, 0), rotation = v(0.3, 0, 0) })
    local parked = world.spawn("cart", { position = v(0, 1, 0), rotation = v(0.3, 0, 0) })
    local loose = world.spawn("cart", { position = v(5, 1, 0), rotation = v(0.3, 0, 0) })
    parked:drive_wheels(0, 0, 10)

    world.spawn("floor", { position = v(100, -1, 0) })
    world.spawn("walker", { position = v(100, 0.95, -8) })
    local rushing = world.spawn("cart", { position = v(100, 0.9, 0), velocity = v(0, 0, -12) })
    task.wait(2)
    test.equal(parked.velocity, vector.zero)
    assert(math.abs(parked.position.z) < 0.2 and loose.position.z > 3)
    assert(rushing.velocity.z < -10 and rushing.position.z < -20)
    notes.expect("walker")
end)
