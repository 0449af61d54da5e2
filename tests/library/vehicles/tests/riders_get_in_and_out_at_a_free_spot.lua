require("@std/character")
require("@std/vehicles")
local v = vector.create

world.class("block", { body = { size = v(100, 2, 100) } })
world.class("person", { components = { "character", "life" } })

test("riders get in and out at a free spot", function()
    world.spawn("block", { position = v(0, -1, 0) })
    world.spawn("block", { position = v(-1.6, 2, 0), body = { size = v(0.5, 4, 20) } })
    local car = world.spawn("car", { position = v(0, 0.9, 0), seats = { v(-0.4, 0.3, 0), v(0.4, 0.3, 0) } })
    local people = {}
    for index = 1, 3 do
        people[index] = world.spawn("person", { position = v(3, 1, index) })
        test.equal(car:send("use", people[index]), index < 3)
    end
    assert(car.driver == people[1] and car.occupants[2] == people[2] and people[2].vehicle == car)
    task.wait(0.5)
    test.near(people[1].position, v(-0.4, 1.17, 0), 0.1)

    people[1].intent.use = true
    task.wait(0.5)
    assert(not car.driver and not people[1].vehicle and people[1].stance == "stand")
    test.near(people[1].position, v(1.65, 0.9, 0), 0.15)

    people[2]:kill()
    assert(not car.occupants[2] and not people[2].vehicle and not car:enter(people[2]))
    assert(car:enter(people[3]))
    car:destroy()
    assert(not people[3].vehicle and people[3].stance == "stand")
end)
