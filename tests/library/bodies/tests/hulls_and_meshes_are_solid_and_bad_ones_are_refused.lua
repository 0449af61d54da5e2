local v = vector.create

local WEDGE = { v(0, 0, -1), v(0, 0, 1), v(2, 0, -1), v(2, 0, 1), v(2, 1, -1), v(2, 1, 1) }
local CORNERS = { v(-9, 0, -9), v(-9, 0, 9), v(9, 0, -9), v(9, 0, 9) }

world.class("thing", {})

local function spawn(body, position) return world.spawn("thing", { body = body, position = position }) end

test("hulls and meshes are solid and bad ones are refused", function()
    local floor = spawn({ shape = "mesh", vertices = CORNERS, triangles = { { 1, 2, 3 }, { 3, 2, 4 } } })
    local wedge = spawn({ kind = "dynamic", shape = "convex", points = WEDGE }, v(0, 1, 0))
    wedge:set_model({ points = WEDGE })
    test.ticks(90)
    test.near(wedge.position, v(0, 0, 0), 0.03)
    test.near(physics.raycast(v(1, 5, 0), v(0, -1, 0), 9).point.y, 0.5, 0.03)

    local hit = physics.spherecast(v(-5, 5, 0), 1, v(0, -1, 0), 9)
    assert(hit and hit.entity == floor)
    test.near(hit.distance, 4)
    test.near(hit.point, v(-5, 0, 0), 0.01)
    test.near(hit.normal, v(0, 1, 0), 0.01)
    local plank = { size = v(4, 0.2, 0.2) }
    test.near(physics.shapecast(plank, v(-5, 5, 0), v(0, -1, 0), 9).distance, 4.9, 0.01)
    test.near(physics.shapecast(plank, v(-5, 5, 0), v(0, -1, 0), 9, nil, v(0, 0, math.pi / 2)).distance, 3, 0.01)
    test.equal(physics.shapecast(plank, v(-5, 5, 0), v(0, -1, 0), 9, { ignore = floor }), nil)

    for text, body in pairs({
        ["one plane"] = { points = CORNERS },
        ["at least 4"] = { shape = "convex", points = {} },
        ["item 2"] = { points = { v(0, 0, 0), "here" } },
        ["not from 1 to 4"] = { vertices = CORNERS, triangles = { { 1, 2, 5 } } },
        ["an area"] = { vertices = CORNERS, triangles = { { 1, 1, 2 } } },
        ["no inside"] = { kind = "dynamic", vertices = CORNERS, triangles = { { 1, 2, 3 } } },
        ["1 to 256"] = { parts = {} },
        ["two parts"] = { parts = { { name = "a" }, { name = "a" } } },
        ["needs a `name`"] = { parts = { { strength = 5 } } },
        ["cannot have `parts`"] = { kind = "character", parts = { {} } },
    }) do
        test.errors(function() spawn(body) end, text)
    end
end)
