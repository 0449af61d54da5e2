local notes = require("@notes")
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
    on_collision = function(_, _, contact) notes.add(contact.other_part) end,
})

test("a character crouches under a lintel", function()
    local house = world.spawn("house")
    local person = world.spawn("person", { position = v(0, 0.91, 0), velocity = v(3, 0, 0) })
    test.ticks(60)
    notes.expect("nil")
    assert(person.position.x < 1.7 and person.grounded)
    assert(person:set_height(1.2))
    test.near(person.position.y, 0.61, 0.01)
    test.ticks(25)
    assert(person.position.x > 2.7 and person.grounded and not person:set_height(1.8))
    test.ticks(40)
    assert(person:set_height(1.8))
    test.ticks(5)
    test.near(person.position.y, 0.91, 0.01)
    notes.expect("")
    test.errors(function() person:set_height(0.5) end, "twice its `radius`")
    test.errors(function() house:set_height(1) end, "only a `character`")
end)
