local interaction = require("@std/interaction")
local vehicles = require("@std/vehicles")
require("@std/character")
local v = vector.create

world.class("block", { body = { size = v(100, 2, 100) } })
world.class("person", { components = { "character", "life" } })
world.class("gate", {})

test("locked doors hold and mistakes are named", function()
    world.spawn("block", { position = v(0, -1, 0) })
    local car = world.spawn("car", { position = v(0, 0.9, 0), doors_locked = true, model = { color = "#ff0000" } })
    local boat = world.spawn("boat", { position = v(20, 0.5, 0), model = { color = "#ff0000" } })
    test.equal({ car:get_slot("bonnet").color, boat:get_slot("bow").color }, { "#ff0000", "#ff0000" })

    local driver, gate =
        world.spawn("person", { position = v(2, 1, 0) }), world.spawn("gate", { position = v(0, 0, -30) })
    test.ticks(2)
    test.errors(function() car.enter(driver) end, "with a colon")
    test.errors(function() car:enter(game.players()[1]) end, "give `player.entity`")
    test.errors(function() car:enter(driver, 9) end, "no seat `9`; they go from 1 to 4")
    assert(not interaction.is_usable(driver, car) and not car:send("use", driver) and car:enter(driver))

    test.errors(function() vehicles.steer_to(car, gate) end, "not the vehicle")
    test.errors(function() vehicles.steer_to(driver, { 1, 2, 3 }) end, "a vector or an entity")
    test.errors(function() vehicles.steer_to(driver, gate, 10) end, "options must be a table")
    test.near(vehicles.steer_to(driver, gate, { speed = 1 }), 30, 0.1)
    test.equal(driver.intent.move.y, 0.5)
    driver:halt()

    driver.intent.use = true
    test.ticks(5)
    assert(driver.vehicle == car and not interaction.prompt(driver))
    car:kill()
    assert(interaction.use(driver) and not driver.vehicle)
    test.equal(boat:send("use", gate), false)
end)
