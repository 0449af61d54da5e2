local v = vector.create

local wheels = {}
for index, corner in ipairs({ v(-1, 0, -1), v(1, 0, -1), v(-1, 0, 1), v(1, 0, 1) }) do
    wheels[index] = { offset = corner * v(0.9, 0, 1.3) - v(0, 0.5, 0), steer = corner.z < 0 and 1 or 0 }
end
world.class("floor", { body = { size = v(400, 2, 400) } })
world.class("cart", { body = { kind = "dynamic", size = v(1.8, 0.8, 4), mass = 1000, wheels = wheels } })

test("a cart settles drives turns and stops", function()
    local floor = world.spawn("floor", { position = v(0, -1, 0) })
    local cart = world.spawn("cart", { position = v(0, 1.3, 0) })
    task.wait(2.5)
    test.near(cart.position, v(0, 0.9, 0), 0.02)
    test.equal({ cart.velocity, cart:traction() }, { vector.zero, 4, 0 })
    assert(cart:get_wheel(1).ground == floor and not cart:get_wheel(5) and not cart:get_wheel(0))

    cart:drive_wheels(5.3, 0)
    task.wait(2)
    test.near(cart.velocity, v(0, 0, -10), 0.3)
    test.near(cart:get_wheel(3).speed, 10, 0.3)
    cart:drive_wheels(0, 0.2)
    task.wait(1)
    test.near(cart.angular_velocity.y, 0.7, 0.15)
    assert(cart.position.x < -2 and cart:get_wheel(2).lift > cart:get_wheel(1).lift)
    cart:drive_wheels(0, 0, 10)
    task.wait(3)
    test.equal(cart.velocity, vector.zero)

    floor:destroy()
    task.wait(0.7)
    assert(cart.velocity.y < -2 and cart:traction() == 0, "it wakes when its ground goes")
end)
