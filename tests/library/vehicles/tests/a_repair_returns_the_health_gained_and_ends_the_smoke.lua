require("@std/vehicles")

test("a repair returns the health gained and ends the smoke", function()
    local car = world.spawn("car")
    car:send("damage", { amount = 400 })
    assert(car:get_slot("smoke").visible)
    test.equal(car:send("heal", 999), 400)
    assert(not car:get_slot("smoke").visible)
end)
