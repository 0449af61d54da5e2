local fire = require("@std/fire")
require("@std/character")
require("@std/vehicles")
local v = vector.create

world.class("ground", {})
world.class("person", { components = { "character" } })
game.mode("plain", { level = "plain" })

test("a car waits for streamed ground and fire burns it", function()
    test.ticks(1)
    local car, driver = world.spawn("car", { position = v(0, 2.9, 16) }), world.spawn("person")
    game.players()[1]:possess(driver)
    car:enter(driver)
    driver.intent.move = v(0, 1, 0)
    test.ticks(2)
    assert(car.awaits_ground)
    repeat
        task.wait(0.1)
        test.near(car.position.y, 2.87, 0.1)
    until car.position.z < -130
    assert(car.speed > 23 and math.abs(car.position.x) < 0.5, "the seams between sectors do not jolt it")
    assert(fire.ignite(car.position + v(8, 0, 0)))
end)
