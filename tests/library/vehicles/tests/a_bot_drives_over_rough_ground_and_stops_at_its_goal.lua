require("@std/character")
local vehicles = require("@std/vehicles")
local v = vector.create

local heights = {}
for row = 1, 81 do
    heights[row] = {}
    for column = 1, 81 do
        heights[row][column] = math.noise(row / 9, column / 9) * 7 + math.noise(row / 1.7, column / 1.7) * 0.7
    end
end
world.class("hills", { body = { shape = "heightfield", size = v(320, 1, 320), heights = heights } })
world.class("person", { components = { "character" } })

test("a bot drives over rough ground and stops at its goal", function()
    world.spawn("hills")
    local start = assert(physics.raycast(v(-110, 50, 110), v(0, -1, 0), 100)).point
    local car = world.spawn("car", { position = start + v(0, 1.5, 0), rotation = v(0, 0, math.pi) })
    local driver = world.spawn("person")
    car:enter(driver)
    task.wait(4)
    test.equal(car:traction(), 4)

    local fastest, tilt, left = 0, 0, nil
    repeat
        left = vehicles.steer_to(driver, v(110, 0, -110))
        fastest, tilt = math.max(fastest, car.speed), math.max(tilt, math.abs(car.rotation.z))
        task.wait(0.1)
    until left < 4 and math.abs(car.speed) < 0.1
    assert(fastest > 23 and tilt < 0.7 and car.health > 450, ("%s %s %s"):format(fastest, tilt, car.health))
end)
