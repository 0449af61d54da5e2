local notes = require("@notes")
local v = vector.create

local PARTS = {
    { name = "hub", size = v(1, 1, 1), color = "#808080" },
    { name = "blade", size = v(1, 1, 1), offset = v(4, 0, 0), color = "#c04030" },
}

world.class("rotor", {
    body = { kind = "dynamic", gravity_scale = 0, mass = 20, parts = PARTS },
    model = {
        parts = { PARTS[1], PARTS[2], { name = "tip", parent = "blade", shape = "sphere", offset = v(1, 0, 0) } },
    },
    on_part_break = function(_, name, piece) notes.add(name, piece.class) end,
})
world.class("scrap", {})

test("a broken part takes its slots mass and velocity", function()
    local rotor = world.spawn("rotor", { velocity = v(0, 1, 0), angular_velocity = v(0, 1, 0) })
    test.equal(physics.raycast(v(4, 5, 0), v(0, -1, 0), 9).part, "blade")
    test.equal(physics.raycast(v(2, 5, 0), v(0, -1, 0), 9), nil)
    test.equal(physics.raycast(v(0, 0, 0), v(1, 0, 0), 9).part, "blade")
    test.errors(function() rotor:break_part("blde") end, "did you mean `blade`")

    local blade = rotor:break_part("blade")
    notes.expect("blade std:debris")
    test.equal(rotor:part_names(), { "hub" })
    test.near(blade.position, v(4, 0, 0))
    test.near(blade.velocity, v(0, 1, -2))
    test.near(rotor.velocity, v(0, 1, 2))
    test.near(blade:bone("tip"), v(5, 0, 0))
    test.equal(rotor:get_slot("tip"), nil)
    blade:apply_impulse(v(10, 0, 0))
    test.near(blade.velocity.x, 1)
    test.ticks(31)
    test.near(blade.position, v(4.5, 0.5, -1), 0.01)

    local whole = world.spawn("rotor", { position = v(0, 50, 0) })
    local pieces = whole:shatter({ speed = 3, origin = v(2, 50, 0), class = "scrap" })
    assert(not whole.alive and #pieces == 2 and pieces[1]:is_a("scrap"))
    test.near(pieces[1].velocity, v(-3, 0, 0))
    test.near(pieces[2].velocity, v(3, 0, 0))
    test.errors(function() pieces[1]:shatter() end, "no `parts`")
    test.ticks(10)
end)
