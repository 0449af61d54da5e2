local check = require("@check")
require("@std/life")

world.class("crate", { components = { "life" } })

check.play(function()
    local crate = world.spawn("crate")
    local odd = world.spawn("crate", { max_health = "40", armour = true })
    check.same({ odd.max_health, odd.health, odd.armour }, { 40, 40, 0 })
    check.fails("`heal` takes a number", function() crate:on_heal({ amount = 3 }) end)
end)
