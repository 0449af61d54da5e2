local check = require("@check")
local v = vector.create

world.class("fence", {
    body = {
        parts = {
            { name = "post", size = v(1, 2, 0.2), offset = v(-3, 0, 0) },
            { name = "plank", size = v(1, 0.5, 0.1), strength = 300 },
        },
    },
    on_collision = function(_, other, contact)
        if other:is_a("ball") then check.note("hit", contact.part) end
    end,
    on_part_break = function(_, name) check.note("broke", name) end,
})
world.class("ball", { body = { kind = "dynamic", shape = "sphere", mass = 100, gravity_scale = 0 } })

local function throw(x, speed)
    local ball = world.spawn("ball", { position = v(x, 0, -1), velocity = v(0, 0, speed) })
    check.ticks(25)
    local left = ball.velocity.z
    ball:destroy()
    return left
end

check.play(function()
    local fence = world.spawn("fence")
    check.near(throw(0, 2), 0, 0.1)
    check.near(throw(-3, 20), 0, 0.5)
    check.noted("hit plank, hit post")
    local left = throw(0, 20)
    check.noted("hit plank, broke plank")
    assert(left > 14 and left < 18, left)
    check.same(fence:part_names(), { "post" })
end)
