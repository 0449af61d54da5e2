local notes = require("@notes")
local v = vector.create

world.class("thing", {
    body = {},
    on_trigger_enter = function(self, other)
        if self.name == "gate" then notes.add(other.name) end
    end,
})

local function spawn(name, position, body)
    return world.spawn("thing", { name = name, position = position, body = body })
end

test("layers part contacts triggers walkers and queries", function()
    local floor = spawn("floor", v(0, -0.5, 0), { size = v(40, 1, 40) })
    local grate = spawn("grate", v(0, 2, 0), { size = v(8, 0.2, 8), layer = "grate", passes_through = "gravel" })
    local rock = spawn("rock", v(-2, 3, 0), { kind = "dynamic" })
    local gravel = spawn("gravel", v(2, 3, 0), { kind = "dynamic", layer = "gravel" })
    spawn("gate", v(0, 3, 0), { kind = "trigger", size = v(8, 1, 8), collides_with = { "gravel" } })
    spawn("bars", v(12, 1, 0), { size = v(0.2, 2, 20), layer = "bars" })
    local person = { kind = "character", shape = "capsule", radius = 0.4, height = 1.8 }
    local guard = spawn("guard", v(10, 0.91, 3), person)
    person.passes_through = "bars"
    local ghost = spawn("ghost", v(10, 0.91, -3), person)
    guard.velocity, ghost.velocity = v(3, 0, 0), v(3, 0, 0)
    test.ticks(80)
    notes.expect("gravel")
    test.near(rock.position.y, 2.6, 0.05)
    test.near(gravel.position.y, 0.5, 0.05)
    test.near(guard.position.x, 11.49, 0.02)
    test.near(ghost.position.x, 14, 0.05)

    local function below(x, filter) return physics.raycast(v(x, 9, 0), v(0, -1, 0), 20, filter).entity end
    assert(below(2) == grate and below(2, { ignore_layers = "grate" }) == gravel)
    assert(below(2, { layers = { "default" } }) == floor and below(-2, { static = true }) == grate)
    test.equal(#physics.overlap({ size = v(9, 9, 9) }, v(0, 0, 0), { layers = { "gravel", "grate" } }), 2)
    local through = physics.slide({ shape = "sphere" }, v(11, 1, 8), v(2, 0, 0), { ignore_layers = "bars" })
    test.near(through.x, 13)
end)
