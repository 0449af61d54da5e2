local check = require("@check")
local v = vector.create

world.class("weight", {
    body = { kind = "dynamic", mass = 10 },
    on_joint_break = function(self, other, joint) check.note(self.name, other and other.name, joint:is_alive()) end,
})

local count = 0
local function weight(name)
    count = count + 1
    return world.spawn("weight", { name = name, position = v(10 * count, 0, 0) })
end

check.play(function()
    local held, dropped, door, wheel, lift = weight("held"), weight("dropped"), weight(), weight(), weight()
    local hanging, sprung, swinging = weight(), weight(), weight()
    local beam = world.spawn("weight", { name = "beam", position = v(20, 2, 0), body = { kind = "static" } })
    local weld = physics.joint("fixed", held, nil, { break_force = 130 })
    physics.joint("rope", dropped, beam, { break_force = 70 })
    local hinge = physics.joint("hinge", door, nil, { min = 0, max = 1, motor_speed = 3 })
    physics.joint("hinge", wheel, nil, { axis = v(1, 0, 0), motor_speed = 5 })
    local slider = physics.joint("slider", lift, nil, { motor_target = 2, stiffness = 900 })
    local rope = physics.joint("rope", hanging, nil, { other_anchor = hanging.position + v(0, 1, 0), length = 2 })
    physics.joint(
        "spring",
        sprung,
        nil,
        { other_anchor = sprung.position + v(0, 3, 0), stiffness = 490, damping = 140 }
    )
    local ball =
        physics.joint("ball", swinging, nil, { anchor = swinging.position + v(2, 0, 0), axis = v(1, 0, 0), max = 0.5 })
    check.ticks(90)
    check.noted("dropped beam false, beam dropped false")
    check.near(held.position, v(10, 0, 0), 0.01)
    check.near(hinge:position(), 1, 0.02)
    check.near(door.rotation.y, 1, 0.02)
    check.near(wheel.angular_velocity, v(5, 0, 0), 0.05)
    check.near(slider:position(), 2, 0.05)
    check.near(rope:position(), 2, 0.02)
    check.near(sprung.position.y, -0.2, 0.02)
    check.near(ball:position(), 0.5, 0.05)
    assert(held:joints()[1] == weld and weld ~= rope and weld:entities() == held)

    hinge:change({ motor_target = 0.25 })
    weld:change({ break_force = 50 })
    rope:destroy()
    lift:destroy()
    check.ticks(60)
    check.noted("held nil false")
    check.near(hinge:position(), 0.25, 0.02)
    assert(hanging.position.y < -4 and not slider:is_alive() and slider:position() == nil)

    check.fails("has no `length`", function() hinge:change({ length = 1 }) end)
    check.fails("`min` must be", function() hinge:change({ min = 2 }) end)
    check.fails("two different", function() physics.joint("ball", door, door) end)
    check.fails("`axis` is zero", function() physics.joint("hinge", door, nil, { axis = v(0, 0, 0) }) end)
end)
