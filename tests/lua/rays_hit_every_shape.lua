local check = require("@check")

local v = vector.create
local down = v(0, -1, 0)
world.class("thing", {})

-- Each is 1.5 m from its centre to its top.
local shapes = {
    { shape = "box", size = v(1, 3, 1) },
    { shape = "sphere", radius = 1.5 },
    { shape = "capsule", radius = 0.5, height = 3 },
    { shape = "cylinder", radius = 0.5, height = 3 },
    { shape = "cone", radius = 1, height = 3 },
    { shape = "heightfield", size = v(4, 1, 4), heights = { { 1, 2 }, { 1, 2 } } },
}

check.play(function()
    for index, body in ipairs(shapes) do
        local centre = v(index * 10, 0, 0)
        local thing = world.spawn("thing", { body = body, position = centre })
        for _ = 1, 2 do
            local hit = physics.raycast(centre + v(0, 5, 0), down * 7, 10)
            check.same(hit.entity, thing)
            check.near(hit.distance, 3.5, 0.01)
            check.near(hit.point, centre + v(0, 1.5, 0), 0.01)
            assert(hit.normal.y > 0)
            check.same(physics.raycast(centre + v(0, 5, 0), down, 3), nil)
            check.ticks(1)
        end
    end
    check.same(physics.raycast(v(10, 5, 0), vector.zero, 10), nil)
end)
