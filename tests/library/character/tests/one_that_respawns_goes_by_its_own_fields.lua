require("@std/character")
require("@std/respawn")

local v = vector.create
world.class("floor", { body = { size = v(80, 1, 80) } })
world.class("guard", { components = { "character", "respawns" }, properties = { respawn_delay = 0.1 } })

test("one that respawns goes by its own fields", function()
    world.spawn("floor")
    world.spawn("guard", { position = v(0, 1.5, 0) }):destroy()
    task.wait(0.5)
    local guard = world.all("guard")[1]
    guard.walk_speed = 1
    guard:move_toward(v(1, 0, 0))
    task.wait(0.5)
    test.near(guard.velocity, v(1, 0, 0), 0.01)
end)
