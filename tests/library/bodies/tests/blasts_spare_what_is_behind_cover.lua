local v = vector.create

world.class("wall", { body = { size = v(1, 6, 6) } })
world.class(
    "person",
    { body = { kind = "character", shape = "capsule", radius = 0.4, height = 1.8, layer = "people" } }
)
world.class("crate", { body = { kind = "dynamic", mass = 10 }, model = { name = "box", shape = "box" } })

local function by_entity(found)
    local rows = {}
    for _, row in ipairs(found) do
        rows[row.entity] = row
    end
    return rows
end

test("blasts spare what is behind cover", function()
    world.spawn("wall", { position = v(0, -0.5, 0), body = { size = v(60, 1, 60) } })
    world.spawn("wall", { position = v(3, 3, 0) })
    world.spawn("wall", { position = v(-4, 0.5, 0), body = { size = v(0.3, 1, 4) } })
    local hidden = world.spawn("person", { position = v(5, 0.91, 0) })
    local ducking = world.spawn("person", { position = v(-5, 0.91, 0) })
    local crate = world.spawn("crate", { position = v(0, 0.5, 5.5) })
    local corpse = world.spawn("crate", { position = v(0, 0.5, -3) })
    corpse:ragdoll()
    local shed = world.spawn("wall", {
        position = v(0, 4, 0),
        body = {
            parts = { { name = "hatch", strength = 50 }, { name = "beam", offset = v(0, 2, 0), strength = 500 } },
        },
    })
    local center = v(0, 0.5, 0)

    local rows = by_entity(physics.explode(center, 10, { impulse = 100 }))
    test.equal(rows[hidden], nil)
    assert(rows[ducking].exposure > 0.2 and rows[ducking].exposure < 0.7, rows[ducking].exposure)
    test.equal(rows[crate].exposure, 1)
    test.near(rows[crate].distance, 5)
    test.near(crate.velocity, v(0, 0, 5))
    test.equal(shed:part_names(), { "beam" })
    test.equal(#physics.explode(center, 10, { layers = "people" }), 1)
    test.equal(#physics.explode(center, 10, { layers = "people", cover = false }), 2)
    -- A rocket goes off on the very face of the wall.
    test.equal(by_entity(physics.explode(v(2.5, 1, 0), 10))[hidden], nil)
    assert(by_entity(physics.explode(v(3.5, 1, 0), 10))[hidden])
    physics.explode(center, 10, { impulse = 1e6, max_speed = 2, ignore = { shed, corpse } })
    test.near(crate.velocity, v(0, 0, 7))
    test.errors(function() physics.explode(center, 0) end, "`radius`")
    test.ticks(20)
    assert(corpse.position.z < -3.1, corpse.position.z)
end)
