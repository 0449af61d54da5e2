local notes = require("@notes")
local v = vector.create

world.class("fence", {
    body = {
        parts = {
            { name = "post", size = v(1, 2, 0.2), offset = v(-3, 0, 0) },
            { name = "plank", size = v(1, 0.5, 0.1), strength = 300 },
        },
    },
    on_collision = function(_, other, contact)
        if other:is_a("ball") then notes.add("hit", contact.part) end
    end,
    on_part_break = function(_, name) notes.add("broke", name) end,
})
world.class("ball", { body = { kind = "dynamic", shape = "sphere", mass = 100, gravity_scale = 0 } })

local function throw(x, speed)
    local ball = world.spawn("ball", { position = v(x, 0, -1), velocity = v(0, 0, speed) })
    test.ticks(25)
    local left = ball.velocity.z
    ball:destroy()
    return left
end

test("a hard hit goes through a weak part", function()
    local fence = world.spawn("fence")
    test.near(throw(0, 2), 0, 0.1)
    test.near(throw(-3, 20), 0, 0.5)
    notes.expect("hit plank, hit post")
    local left = throw(0, 20)
    notes.expect("hit plank, broke plank")
    assert(left > 14 and left < 18, left)
    test.equal(fence:part_names(), { "post" })
end)
