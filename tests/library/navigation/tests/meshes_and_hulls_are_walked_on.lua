local v = vector.create
world.class("yard", {
    body = {
        shape = "mesh",
        vertices = { v(0, 0, 0), v(0, 0, 20), v(20, 0, 20), v(20, 0, 0) },
        triangles = { { 1, 2, 3 }, { 1, 3, 4 } },
    },
})
world.class("ramp", {
    body = { shape = "convex", points = { v(0, 0, 0), v(0, 0, 3), v(6, 0, 0), v(6, 0, 3), v(6, 3, 0), v(6, 3, 3) } },
})

test("meshes and hulls are walked on", function()
    world.spawn("yard", { position = v(2, 0, 2) })
    world.spawn("ramp", { position = v(10, 0, 10) })
    local points, is_complete = nav.path(v(19, 0.9, 11.5), v(15, 3.4, 11.5))
    test.equal(is_complete, true)
    test.near(points[#points], v(15, 2.5, 11.5), 0.1)
    local westmost = math.huge
    for _, point in ipairs(points) do
        westmost = math.min(westmost, point.x)
    end
    test.near(westmost, 10, 0.8)
end)
