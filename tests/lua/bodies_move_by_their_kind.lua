local check = require("@check")

local v = vector.create
world.class("thing", {})

local count = 0
local function spawn(body, velocity)
    count = count + 1
    return world.spawn("thing", { body = body, position = v(0, 0, count * 5), velocity = velocity })
end

check.play(function()
    check.near(physics.gravity, v(0, -9.81, 0))
    local static, trigger, dynamic =
        spawn({ kind = "static" }), spawn({ kind = "trigger" }), spawn({ kind = "dynamic" })
    local kinematic, bodiless = spawn({ kind = "kinematic" }, v(6, 0, 0)), spawn(nil, v(6, 0, 0))
    local character = spawn({ kind = "character", shape = "capsule" }, v(6, 0, 0))
    local floating = spawn({ kind = "dynamic", gravity_scale = 0 })
    check.ticks(11)
    check.same({ static.position.y, trigger.position.y, floating.position.y, kinematic.position.y }, { 0, 0, 0, 0 })
    for _, mover in ipairs({ kinematic, bodiless, character }) do
        check.near(mover.position.x, 1)
    end
    for _, faller in ipairs({ dynamic, character }) do
        check.near(faller.velocity.y, -9.81 / 6, 0.02)
        check.near(faller.position.y, -9.81 / 72, 0.02)
    end

    physics.gravity = v(0, 60, 0)
    dynamic.velocity = vector.zero
    check.ticks(2)
    check.near(dynamic.velocity, v(0, 2, 0), 0.02)
end)
