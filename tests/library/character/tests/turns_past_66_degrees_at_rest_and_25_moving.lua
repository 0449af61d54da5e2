local humanoid = require("@std/humanoid")
local props = require("@props")
require("@std/character")

local v = vector.create

world.class("walker", { components = { "character" }, model = humanoid.model({}) })

test("turns past 66 degrees at rest and 25 moving", function()
    props.block(v(0, -0.5, 0), v(40, 1, 40))
    local walker = world.spawn("walker", { position = v(0, 0.91, 0) })
    local function yaw_after(degrees)
        walker.aim = v(0.5, math.rad(degrees), 0)
        task.wait(0.4)
        return math.deg(walker.rotation.y)
    end
    test.near(yaw_after(64), 0)
    test.near(yaw_after(68), 68)
    walker:move_toward(v(0, 0, -1))
    test.near(yaw_after(68 + 23), 68)
    test.near(yaw_after(68 + 27), 95)
    test.near(walker.velocity, v(0, 0, -4.2)) -- still the way that it was sent
    test.equal((walker:playing()), "run")

    -- With its legs turned aside, the torso of a fighter still follows the aim.
    walker:set_fight_reason("test", true)
    walker:play("idle", { layer = "still", fade = 0 })
    task.wait(0.4)
    test.near(select(2, walker:bone("torso")), walker.aim, 0.1)
end)
