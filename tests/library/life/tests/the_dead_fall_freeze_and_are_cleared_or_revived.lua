local humanoid = require("@std/humanoid")
local props = require("@props")
require("@std/character")
require("@std/life")

local v = vector.create

world.class("walker", { components = { "character", "life" }, model = humanoid.model({}) })

test("the dead fall freeze and are cleared or revived", function()
    props.block(v(0, -0.5, 0), v(40, 1, 40))
    local walker = world.spawn("walker", { position = v(0, 0.91, 0), corpse_time = 8 })
    local bare = world.spawn("walker", { position = v(5, 0.91, 0), corpse_time = 1 })
    bare:set_model(nil)
    bare:kill()
    walker.intent.fire = true
    walker:send("damage", { amount = 100, direction = v(0, 0, 1) })
    test.equal({ walker:playing(), walker.intent.fire }, { "die" })
    task.wait(0.5)
    test.equal(walker:ragdoll_state(), "falling")
    while walker:ragdoll_state() ~= "frozen" do
        task.wait(0.25)
    end
    assert(walker.position.y < 0.5 and not bare.alive)

    walker:revive(v(3, 0.91, 3), 40)
    walker:move_toward(v(1, 0, 0))
    task.wait(0.5)
    test.equal({ walker.dead, walker.health, (walker:playing()) }, { false, 40, "run" })
    test.near(walker.position, v(4.9, 0.91, 3), 0.2)
    task.wait(8.1 - game.time)
    assert(walker.alive, "it was cleared as if it were still a corpse")
end)
