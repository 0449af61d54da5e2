require("@std/character")
require("@std/vehicles")
local v = vector.create

world.class("beach", { body = { size = v(100, 2, 80) } })
world.class("person", { components = { "character" } })

test("a boat planes leans and runs aground", function()
    weather.sea_level = 0
    world.spawn("beach", { position = v(0, -1, -90), rotation = v(0.15, 0, 0) })
    local boat, driver = world.spawn("boat", { position = v(0, 0.15, 0) }), world.spawn("person")
    boat:enter(driver)
    task.wait(0.5)
    local draft = boat:submersion()
    driver.intent.move = v(0, 1, 0)
    task.wait(4)
    assert(boat.speed > 16 and boat:submersion() < draft * 0.85 and boat.rotation.x > 0.02)
    task.wait(6)
    assert(math.abs(boat.speed) < 0.3 and boat:submersion() < 0.04 and boat.position.z < -88)

    driver.intent.move = v(0, -1, 0)
    repeat
        task.wait(0.5)
    until boat.position.z > -75
    boat.rotation, driver.intent.move = v(0, math.pi, 0), v(0, 1, 0)
    task.wait(3.5)
    driver.intent.move = v(1, 1, 0)
    task.wait(1.5)
    assert(boat.angular_velocity.y < -0.6 and boat.rotation.z < -0.08, "it leans into a turn to the right")
end)
