require("@std/life")

world.class("crate", { components = { "life" } })

test("a wrong type is named", function()
    local crate = world.spawn("crate")
    local odd = world.spawn("crate", { max_health = "40", armor = true })
    test.equal({ odd.max_health, odd.health, odd.armor }, { 40, 40, 0 })
    test.errors(function() crate:on_heal({ amount = 3 }) end, "`heal` takes a number")
end)
