local check = require("@check")

world.class("thing", {})
local v = vector.create

check.play(function()
    local cart = world.spawn("thing", { velocity = v(60, 0, 0) })
    local rider, hat =
        world.spawn("thing", { position = v(0, 0, -1) }), world.spawn("thing", { position = v(0, 1, -1) })
    hat:attach(rider)
    rider:attach(cart)
    check.same({ hat.parent, cart:children() }, { rider, { rider } })
    check.fails("itself", function() cart:attach(hat) end)
    check.fails("itself", function() cart:attach(cart) end)
    check.ticks(3)
    check.near(hat.position, v(2, 1, -1))

    cart.velocity, cart.rotation = vector.zero, v(0, math.pi / 2, 0)
    check.ticks(1)
    check.near(hat.position, v(1, 1, 0))
    check.near(hat.forward, cart.forward)
    cart:teleport(v(10, 0, 0))
    check.near(hat.position, v(9, 1, 0))

    hat:attach(nil)
    cart:destroy()
    check.ticks(1)
    check.same({ rider.alive, rider.parent, hat.parent }, { true })
    check.near(rider.position, v(9, 0, 0))
end)
