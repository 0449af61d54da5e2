local notes = require("@notes")
local props = require("@props")
require("@std/character")
require("@std/life")

local v = vector.create

world.class("walker", {
    components = { "character", "life" },
    on_fight_mode = function(_, is_on) notes.add(is_on) end,
})

local loudest = 0
events.on("noise", function(_, radius, _, kind) loudest = kind == "step" and math.max(loudest, radius) or loudest end)

test("fights while it has a reason and is heard walking", function()
    props.block(v(0, -0.5, 0), v(40, 1, 40))
    local walker = world.spawn("walker", { position = v(0, 0.91, 0) })
    walker:set_fight_reason("shot", true, 0.5)
    walker:set_fight_reason("alarm", true)
    walker:set_fight_reason("shot", true, 1)
    test.equal(walker:fight_reasons(), { "alarm", "shot" })
    walker:set_fight_reason("alarm", false)
    walker:move_toward(v(1, 0, 0))
    task.wait(0.9)
    notes.expect("true")
    task.wait(0.3)
    notes.expect("false")
    test.near(loudest, 4.2 * 1.8)

    walker:lock("talk", true)
    walker.intent.fire = true
    walker:move_toward(v(1, 0, 0))
    task.wait(0.3)
    assert(not walker.intent.fire and walker.velocity == vector.zero)
    walker:lock("talk", false)
    walker.intent.fire = true
    assert(walker.intent.fire)
end)
