local check = require("@check")
local interaction = require("@std/interaction")
local vehicles = require("@std/vehicles")
require("@std/character")
local v = vector.create

world.class("block", { body = { size = v(100, 2, 100) } })
world.class("person", { components = { "character", "life" } })
world.class("gate", {})

check.play(function()
    world.spawn("block", { position = v(0, -1, 0) })
    local car = world.spawn("car", { position = v(0, 0.9, 0), doors_locked = true, model = { color = "#ff0000" } })
    local boat = world.spawn("boat", { position = v(20, 0.5, 0), model = { color = "#ff0000" } })
    check.same({ car:get_slot("bonnet").color, boat:get_slot("bow").color }, { "#ff0000", "#ff0000" })

    local driver, gate =
        world.spawn("person", { position = v(2, 1, 0) }), world.spawn("gate", { position = v(0, 0, -30) })
    check.ticks(2)
    check.fails("with a colon", function() car.enter(driver) end)
    check.fails("give `player.entity`", function() car:enter(game.players()[1]) end)
    check.fails("no seat `9`; they go from 1 to 4", function() car:enter(driver, 9) end)
    assert(not interaction.is_usable(driver, car) and not car:send("use", driver) and car:enter(driver))

    check.fails("not the vehicle", function() vehicles.steer_to(car, gate) end)
    check.fails("a vector or an entity", function() vehicles.steer_to(driver, { 1, 2, 3 }) end)
    check.near(vehicles.steer_to(driver, gate), 30, 0.1)
    driver:halt()

    driver.intent.use = true
    check.ticks(5)
    assert(driver.vehicle == car and not interaction.prompt(driver))
    car:kill()
    assert(interaction.use(driver) and not driver.vehicle)
    check.same(boat:send("use", gate), false)
end)
