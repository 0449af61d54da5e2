local movement = require("@std/movement")
local props = require("@props")
require("@std/character")

local v = vector.create

world.class("walker", { components = { "character" } })

test("walks jumps and crouches as the pure step does", function()
    props.block(v(0, -0.5, 0), v(80, 1, 80))
    local walker = world.spawn("walker", { position = v(0, 0.91, 0), rotation = v(0, 0.5, 0) })
    test.ticks(3)
    local state = {
        shape = { shape = "capsule", radius = 0.35, height = 1.8 },
        gait = walker,
        entity = walker,
        position = walker.position,
        velocity = vector.zero,
        rotation = walker.aim,
        grounded = true,
    }
    for _, leg in ipairs({
        { { move = v(0, 1, 0) }, "stand", 4.2 },
        { { move = v(1, 0, 0), sprint = true }, "stand", 7 },
        { { move = v(1, 0, 0), sprint = true, jump = true }, "air", 7 },
        { { move = v(0, 1, 0), crouch = true }, "air" },
        { { move = v(0, 1, 0), crouch = true }, "crouch", 2 },
        { { move = vector.zero }, "stand", 0 },
    }) do
        walker.intent = leg[1]
        for _ = 1, 18 do
            state = movement.step(state, leg[1], 1 / 60)
        end
        test.ticks(18)
        test.equal({ walker.stance, state.stance }, { leg[2], leg[2] })
        test.near(walker.position, state.position, 0.1)
        if leg[3] then test.near(vector.magnitude(walker.velocity * v(1, 0, 1)), leg[3]) end
    end
end)
