local shop = require("@std/shop")

world.class("bag", { components = { "inventory" } })

test("a count that is left out is a bundle", function()
    local bag = world.spawn("bag")
    test.equal({ bag:give("std_bullets"), bag:give("std_bullets", 5) }, { 30, 5 })
    test.equal({ bag:take("std_bullets"), bag:take("std_bullets"), bag:count_of("std_bullets") }, { true, false, 5 })
end)

test("an entity keeps its own unlocks under a player who has others", function()
    local bag = world.spawn("bag")
    shop.unlock("rope", bag)
    bag.player = test.player()
    shop.unlock("lamp", bag)
    test.equal(
        { shop.is_unlocked("rope", bag), shop.is_unlocked("lamp", bag), shop.is_unlocked("rope") },
        { true, true, false }
    )
end)

test("a player who leaves does not come back to an open shop", function()
    local player = test.player()
    player:possess(world.spawn("bag"))
    shop.open(player, world.spawn("shop"))
    assert(player:in_context("shop"))
    events.emit("player_left", player)
    assert(not (player.shared.shop or player:in_context("shop")))
end)
