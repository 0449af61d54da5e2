local check = require("@check")
require("@std/inventory")
require("@std/life")

data.add("gun", { like = "std_rifle", magazine = 10, rate = 9, reload_time = 0.5, spread = 0, spread_growth = 0 })

world.class("turret", { components = { "armed", "inventory" }, properties = { intent = {} } })
world.class("wall", { components = { "life" }, body = { size = vector.create(4, 4, 1) } })

check.play(function()
    local turret = world.spawn("turret", { items = { "gun", "std_bullets 14" } })
    local wall = world.spawn("wall", { position = vector.create(0, 0, -10), max_health = 1000 })
    check.same(turret.weapon.status, "drawing")
    task.wait(0.4)
    turret.intent.fire = true
    check.ticks(58)
    check.same({ turret:ammo() }, { 1, 14 })
    check.same(wall.health, 1000 - 9 * 17)
    check.ticks(5)
    check.same({ turret.weapon.status, turret:ammo() }, { "reloading", 0, 14 })
    task.wait(3)
    check.same({ turret.weapon.status, turret:ammo() }, { "empty", 0, 0 })
    check.same(wall.health, 1000 - 24 * 17)
end)
