local players = require("@std/players")
local shop = require("@std/shop")

data.add("grain", { kind = "goods", price = 10, cap = 100 })
world.class("merchant", { components = { "character", "inventory" }, properties = { money = 100, flying = true } })
world.class("market", {
    components = { "trading" },
    properties = { stock = { "grain" }, markup = 2 },
    price_of = function(self, item) return item == "grain" and self.asked or nil end,
})

test("a trader sets prices of its own", function()
    test.ticks(1)
    local player, market = game.players()[1], world.spawn("market")
    local merchant = players.spawn(player, "merchant")
    shop.open(player, market)
    test.equal(player.shared.shop.wares[1].price, 20)
    market.asked = 30
    task.wait(0.3)
    test.equal(player.shared.shop.wares[1].price, 60)
    test.equal({ market:buy(merchant, "grain"), merchant.money }, { true, 40 })
    test.equal({ market:sell(merchant, "grain"), merchant.money }, { true, 55 })
    shop.close(player)
    market.asked = -1
    test.errors(function() market:buy(merchant, "grain") end, "for `grain` it gave `-1`")
    test.equal({ merchant.money, merchant:count_of("grain") }, { 55, 0 })
end)
