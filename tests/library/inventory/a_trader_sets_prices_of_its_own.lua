local check = require("@check")
local players = require("@std/players")
local shop = require("@std/shop")

data.add("grain", { kind = "goods", price = 10, cap = 100 })
world.class("merchant", { components = { "character", "inventory" }, properties = { money = 100, flying = true } })
world.class("market", {
    components = { "trading" },
    properties = { stock = { "grain" }, markup = 2 },
    price_of = function(self, item) return item == "grain" and self.asked or nil end,
})

check.play(function()
    check.ticks(1)
    local player, market = game.players()[1], world.spawn("market")
    local merchant = players.spawn(player, "merchant")
    shop.open(player, market)
    check.same(player.shared.shop.wares[1].price, 20)
    market.asked = 30
    task.wait(0.3)
    check.same(player.shared.shop.wares[1].price, 60)
    check.same({ market:buy(merchant, "grain"), merchant.money }, { true, 40 })
    check.same({ market:sell(merchant, "grain"), merchant.money }, { true, 55 })
    shop.close(player)
    market.asked = -1
    check.fails("for `grain` it gave `-1`", function() market:buy(merchant, "grain") end)
    check.same({ merchant.money, merchant:count_of("grain") }, { 55, 0 })
end)
