require("@std/character")
require("@std/life")
require("@std/weapons")

local v = vector.create

world.class("floor", { body = { size = v(400, 1, 400) } })
world.class("knight", {
    components = { "character", "life", "armed" },
    properties = { weapon = "std_rifle", walk_speed = 4, speed_factor = 0.5, mount = "horse", charges = 3 },
})

test("aiming slows and leaves a mods fields alone", function()
    world.spawn("floor")
    local knight = world.spawn("knight", { position = v(0, 1.41, 0) })
    knight:move_toward(v(1, 0, 0))
    knight.intent.alt_fire = true
    task.wait(0.5)
    test.near(knight.velocity.x, 4 * 0.5 * 0.6)
    knight.intent.alt_fire = false
    task.wait(0.5)
    test.near(knight.velocity.x, 4 * 0.5)
    assert(knight:discharge())
    knight:kill()
    test.equal({ knight.speed_factor, knight.mount, knight.charges }, { 0.5, "horse", 3 })
end)
