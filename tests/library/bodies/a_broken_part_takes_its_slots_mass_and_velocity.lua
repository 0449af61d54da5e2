local check = require("@check")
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
    on_part_break = function(_, name, piece) check.note(name, piece.class) end,
})
world.class("scrap", {})

check.play(function()
    local rotor = world.spawn("rotor", { velocity = v(0, 1, 0), angular_velocity = v(0, 1, 0) })
    check.same(physics.raycast(v(4, 5, 0), v(0, -1, 0), 9).part, "blade")
    check.same(physics.raycast(v(2, 5, 0), v(0, -1, 0), 9), nil)
    check.same(physics.raycast(v(0, 0, 0), v(1, 0, 0), 9).part, "blade")
    check.fails("did you mean `blade`", function() rotor:break_part("blde") end)

    local blade = rotor:break_part("blade")
    check.noted("blade std:debris")
    check.same(rotor:part_names(), { "hub" })
    check.near(blade.position, v(4, 0, 0))
    check.near(blade.velocity, v(0, 1, -2))
    check.near(rotor.velocity, v(0, 1, 2))
    check.near(blade:bone("tip"), v(5, 0, 0))
    check.same(rotor:get_slot("tip"), nil)
    blade:apply_impulse(v(10, 0, 0))
    check.near(blade.velocity.x, 1)
    check.ticks(31)
    check.near(blade.position, v(4.5, 0.5, -1), 0.01)

    local whole = world.spawn("rotor", { position = v(0, 50, 0) })
    local pieces = whole:shatter({ speed = 3, origin = v(2, 50, 0), class = "scrap" })
    assert(not whole.alive and #pieces == 2 and pieces[1]:is_a("scrap"))
    check.near(pieces[1].velocity, v(-3, 0, 0))
    check.near(pieces[2].velocity, v(3, 0, 0))
    check.fails("no `parts`", function() pieces[1]:shatter() end)
    check.ticks(10)
end)
