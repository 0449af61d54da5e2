local check = require("@check")
require("@std/character")
require("@std/plants")
require("@std/vehicles")
local v = vector.create

world.class("block", { body = { size = v(50, 2, 400) } })
world.class("person", { components = { "character", "life" } })
events.on("killed", function(victim, hit) check.note(victim.name, hit.kind, hit.attacker and hit.attacker.name) end)

check.play(function()
    world.spawn("block", { position = v(0, -1, 0) })
    world.spawn("block", { position = v(0, 2, -100), body = { size = v(20, 4, 2) } })
    local car = world.spawn("car", { name = "car", position = v(0, 0.9, 0), health = 70 })
    local driver = world.spawn("person", { name = "driver" })
    world.spawn("person", { name = "walker", position = v(0.3, 0.95, -25) })
    local tree = world.spawn("tree", { position = v(0, 0, -45) })
    car:enter(driver)
    driver.intent.move = v(0, 1, 0)
    repeat
        task.wait(0.1)
    until car.dead
    assert(tree.felled and car.burning and car.position.z < -90 and car.position.z > -100)
    check.noted("walker ram driver, car crash nil")
    task.wait(4.2)
    check.noted("driver blast nil")
    assert(not driver.vehicle and not car:enter(world.spawn("person")))
end)
