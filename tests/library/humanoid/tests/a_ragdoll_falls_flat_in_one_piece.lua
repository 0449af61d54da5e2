local humanoid = require("@std/humanoid")

local v = vector.create

world.class("floor", { body = { size = v(30, 1, 30) } })
world.class("figure", { model = humanoid.model({ headwear = "helmet", vest = "#333", pack = "#764" }) })

test("a ragdoll falls flat in one piece", function()
    world.spawn("floor", { position = v(0, -0.5, 0) })
    local figure = world.spawn("figure", { position = v(0, 0.92, 0) })
    figure:ragdoll({ impulse = v(0, 0, -80), point = v(0, 1.4, 0) })
    task.wait(3)
    for _, bone in ipairs({ "head", "hips", "shin_l", "hand_r" }) do
        test.near(figure:bone(bone).y, 0.25, 0.3)
    end
    test.near(vector.magnitude(figure:bone("shin_l") - figure:bone("thigh_l")), 0.43, 0.05)
end)
