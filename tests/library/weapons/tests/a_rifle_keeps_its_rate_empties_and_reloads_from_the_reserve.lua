require("@std/inventory")
require("@std/life")

data.add("gun", { like = "std_rifle", magazine = 10, rate = 9, reload_time = 0.5, spread = 0, spread_growth = 0 })

world.class("turret", { components = { "armed", "inventory" }, properties = { intent = {} } })
world.class("wall", { components = { "life" }, body = { size = vector.create(4, 4, 1) } })

test("a rifle keeps its rate empties and reloads from the reserve", function()
    local turret = world.spawn("turret", { items = { "gun", "std_bullets 14" } })
    local wall = world.spawn("wall", { position = vector.create(0, 0, -10), max_health = 1000 })
    test.equal(turret.weapon.status, "drawing")
    task.wait(0.4)
    turret.intent.fire = true
    test.ticks(58)
    test.equal({ turret:ammo() }, { 1, 14 })
    test.equal(wall.health, 1000 - 9 * 17)
    test.ticks(5)
    test.equal({ turret.weapon.status, turret:ammo() }, { "reloading", 0, 14 })
    task.wait(3)
    test.equal({ turret.weapon.status, turret:ammo() }, { "empty", 0, 0 })
    test.equal(wall.health, 1000 - 24 * 17)
end)
