nav.configure({ wade = 0.5 })

world.class("beach", { body = { shape = "box", size = vector.create(24, 1, 24) } })
world.class("gate", {
    body = {
        parts = {
            { shape = "box", size = vector.create(12, 6, 0.2), offset = vector.create(-6.75, 0, 0) },
            { shape = "box", size = vector.create(12, 6, 0.2), offset = vector.create(6.75, 0, 0) },
            { shape = "box", size = vector.create(1.5, 6, 0.2), name = "door" },
        },
    },
})
world.class("bush", { body = { shape = "sphere", radius = 3, collides_with = {} } })

test("walls water and the agent bound the ground", function()
    -- It falls toward +X by one metre in ten.
    world.spawn("beach", { position = vector.create(16, -0.5, 16), rotation = vector.create(0, 0, -0.1) })
    local gate = world.spawn("gate", { position = vector.create(16, 0, 16) })
    local from, to = vector.create(12, 1, 10), vector.create(12, 1, 22)
    world.spawn("bush", { position = to })
    local points, is_complete = nav.path(from, to)
    test.equal(is_complete, false)
    test.near(points[#points], vector.create(12, 0.4, 15.4), 0.2)
    local is_clear, reached = nav.straight(from, to)
    test.equal(is_clear, false)
    test.near(reached.z, 15.4, 0.2)
    test.equal(nav.straight(from, vector.create(20, 1, 15.5)), true)

    gate:break_part("door"):destroy()
    test.equal(select(2, nav.path(from, to)), true)
    test.equal(select(2, nav.path(from, to, { agent = { radius = 1 } })), false)
    test.equal(select(2, nav.path(from, to, { max_length = 13 })), false)

    local shallows = vector.create(26, 0, 10)
    test.near(nav.nearest(shallows), vector.create(26, -1, 10), 0.05)
    weather.sea_level = 0
    test.near(nav.nearest(shallows, 8).x, 20.7, 0.4)
    test.equal(nav.nearest(shallows, 2), nil)
    test.near(nav.nearest(shallows, 2, { wade = 2 }).x, 26)
    for _ = 1, 20 do
        local point = assert(nav.random(from, 10))
        assert(vector.magnitude(point - from) < 10.2 and point.x > 4 and point.x < 21.2)
    end
    local edges = nav.edges(vector.create(4, 1, 10), 2)
    assert(#edges > 0 and #edges % 2 == 0)
    for _, point in ipairs(edges) do
        test.near(point.x, 4.4, 0.4)
    end

    test.errors(function() nav.configure({}) end, "top-level code")
    test.errors(function() nav.nearest(from, 1, { slope = 45 }) end, "`slope` must be from 0 to 1.4")
    test.errors(function() nav.nearest(from * 1e9) end, "within 1e7")
end)
