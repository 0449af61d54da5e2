local notes = require("@notes")
local interaction = require("@std/interaction")
local props = require("@props")
require("@std/character")

local v = vector.create

world.class("walker", { components = { "character" } })
world.class("lever", { use_label = "Pull", on_use = function(self) notes.add(self.name) end })
world.class("cart", { on_use = function(_, user) user:stand(v(9, 0.91, 9)) end })

test("uses what it looks at and rides", function()
    props.block(v(0, -0.5, 0), v(40, 1, 40))
    props.block(v(-1, 1, 0), v(0.2, 3, 2))
    local walker = world.spawn("walker", { position = v(0, 0.91, 0) })
    for name, position in pairs({ ahead = v(0, 0.1, -1.5), right = v(2, 1, 0), walled = v(-2, 1, 0), far = v(0, 1, 5) }) do
        world.spawn("lever", { name = name, position = position })
    end
    for _, yaw in ipairs({ 0, -math.pi / 2, math.pi / 2, math.pi }) do
        walker:face(yaw)
        walker.intent.use = true
        test.ticks(8)
        walker.intent.use = false
        test.ticks(8)
    end
    notes.expect("ahead, right")
    assert(not interaction.use(walker, world.find("far")))

    local cart = world.spawn("cart", { position = v(5, 1, 0), rotation = v(0.3, 1, 0.2), velocity = v(6, 0, 0) })
    walker:sit(cart, v(0, 0, -2))
    walker.vehicle = cart
    task.wait(0.3)
    test.near(walker.position, cart.position + cart.forward * 2)
    test.equal({ walker.stance, assert(interaction.prompt(walker)).label }, { "seated", "Get out" })
    walker.intent.use = true
    test.ticks(5)
    test.equal(walker.stance, "stand")
    test.near(walker.position, v(9, 0.91, 9), 0.05)
end)
