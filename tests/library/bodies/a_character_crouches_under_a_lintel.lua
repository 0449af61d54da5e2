local check = require("@check")
local v = vector.create

world.class("house", {
    body = {
        parts = {
            { size = v(20, 1, 20), offset = v(0, -0.5, 0) },
            { name = "lintel", size = v(2, 1, 4), offset = v(3, 1.9, 0) },
        },
    },
})
world.class("person", {
    body = { kind = "character", shape = "capsule", radius = 0.4, height = 1.8 },
    on_collision = function(_, _, contact) check.note(contact.other_part) end,
})

check.play(function()
    local house = world.spawn("house")
    local person = world.spawn("person", { position = v(0, 0.91, 0), velocity = v(3, 0, 0) })
    check.ticks(60)
    check.noted("nil")
    assert(person.position.x < 1.7 and person.grounded)
    assert(person:set_height(1.2))
    check.near(person.position.y, 0.61, 0.01)
    check.ticks(25)
    assert(person.position.x > 2.7 and person.grounded and not person:set_height(1.8))
    check.ticks(40)
    assert(person:set_height(1.8))
    check.ticks(5)
    check.near(person.position.y, 0.91, 0.01)
    check.noted("")
    check.fails("twice its `radius`", function() person:set_height(0.5) end)
    check.fails("only a `character`", function() house:set_height(1) end)
end)
