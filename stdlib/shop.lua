-- Buying, selling and unlocks: `local shop = require("@std/shop")`. It declares the class `shop` and the component `trading`.
-- A client only shows `player.shared.shop` and asks; every rule is applied here.

local common = require("@std/common")
local describe = require("./shop/describe")
local items = require("@std/items")
require("@std/inventory")

local v = vector.create
local SHOP_PRIORITY, REPRICE_TICKS = 8, 15

---The unlocks that everyone has.
local unlocked = common.table("unlocks")
---By player id: `shop`, `buyer`, `selected`, and what was last published.
local visits = common.table("shop_visits")

local shop = {}

---Unlocks the items that `require` a name: for everyone, or for one entity and the player who controls it.
---@param name string
---@param who? Entity|Player
function shop.unlock(name, who)
    local holder = who and (who.player or who)
    if holder then holder.unlocks = holder.unlocks or {} end
    local set = holder and holder.unlocks or unlocked
    if set[name] then return end
    set[name] = true
    for _, visit in pairs(visits) do
        visit.revision = nil
    end
    events.emit("unlocked", name, who)
end

---@param name string
---@param who? Entity|Player
---@return boolean
function shop.is_unlocked(name, who)
    local function has(holder) return holder and holder.unlocks and holder.unlocks[name] end
    return name == "" or unlocked[name] or has(who) or has(who and who.player) or false
end

---Returns how many of an item it has left: `math.huge` for no end, and `nil` if it does not deal in it.
---@param self Entity
---@param name string
---@return number?
local function left_of(self, name)
    for _, entry in ipairs(items.parse(self.stock)) do
        if entry.name == name then return math.max(0, (entry.count or math.huge) - (self.sold[name] or 0)) end
    end
end

---Returns what a bundle is worth to a trader now, before its markup or buyback.
---@param self Entity
---@param def Item
---@return number
local function worth_of(self, def)
    local price = self.price_of and self:price_of(def.name, def.price) or def.price
    if type(price) ~= "number" or not (price >= 0 and price < math.huge) then
        error(
            ("`price_of` must return a number, 0 or more; for `%s` it gave `%s`"):format(def.name, tostring(price)),
            0
        )
    end
    return price
end

---Returns how many one purchase gives and what they cost, and why it cannot be made if so.
---@param self Entity
---@param buyer Entity
---@param def Item
---@return integer, integer, string?
local function offer(self, buyer, def)
    local left, room = left_of(self, def.name), buyer:room_for(def.name)
    local count = math.min(def.bundle, room, left or 0)
    local price = math.ceil(worth_of(self, def) * self.markup * (count > 0 and count / def.bundle or 1) - 1e-6)
    local refusal = not left and "Not sold here"
        or not shop.is_unlocked(def.requires, buyer) and "Locked"
        or room == 0 and (def.cap == 1 and "Owned" or "Full")
        or left == 0 and "Sold out"
        or price > buyer.money and "Not enough money"
    return count, price, refusal or nil
end

---Returns how many one sale takes, and what it pays. Wear lowers that.
---@param self Entity
---@param seller Entity
---@param def Item
---@return integer, integer
local function bid(self, seller, def)
    local count = def.name ~= "money" and math.min(def.bundle, seller:count_of(def.name)) or 0
    local price = worth_of(self, def)
    local worth = price * count / def.bundle
    for _, weapon in ipairs(seller.inventory.weapons) do
        if weapon.name == def.name then worth = worth * (1 - weapon.wear) end
    end
    return price > 0 and self.buyback > 0 and count or 0, math.floor(worth * self.buyback)
end

local function is_served(self, e)
    if not (self.alive and e and e.alive and e.inventory) or e.dead or self.dead then return false end
    return vector.magnitude(e.position - self.position) <= self.shop_range
end

local function record(self, name, count, sound_key)
    self.sold[name], self.stock_revision = (self.sold[name] or 0) + count, self.stock_revision + 1
    local path = self.sounds and self.sounds[sound_key]
    if path then sound.play(path, { position = self.position, range = 20 }) end
end

---@return boolean, string? refusal
local function buy(self, buyer, item)
    local def = items.get(item)
    if not def then return false, "Not sold here" end
    if not is_served(self, buyer) then return false, "Too far away" end
    local count, price, refusal = offer(self, buyer, def)
    if refusal then return false, refusal end
    buyer:take("money", price)
    buyer:give(def.name, count)
    if def.kind == "weapon" or def.kind == "equipment" then buyer:equip(def.name) end
    if def.unlocks ~= "" then shop.unlock(def.unlocks, buyer) end
    record(self, def.name, count, "buy")
    events.emit("item_bought", buyer, def.name, self)
    return true
end

---@return boolean, string? refusal
local function sell(self, seller, item)
    local def = items.get(item)
    if not is_served(self, seller) then return false, "Too far away" end
    if not def then return false, "Nothing to sell" end
    local count, price = bid(self, seller, def)
    if count == 0 then return false, "Nothing to sell" end
    seller:take(def.name, count)
    seller:give("money", price)
    record(self, def.name, -count, "sell")
    events.emit("item_sold", seller, def.name, self)
    return true
end

---Returns a row for each item in stock, and then for whatever else the buyer could sell.
---@param self Entity
---@param buyer Entity
---@return table[]
local function list_wares(self, buyer)
    local wares, listed = {}, {}
    local function add(name, is_stocked)
        local def = items.get(name)
        if not def or listed[name] then return end
        local count, price, refusal = offer(self, buyer, def)
        local sellable, pays = bid(self, buyer, def)
        if not is_stocked and sellable == 0 then return end
        local ware, left = describe(def), left_of(self, name)
        ware.count, ware.price, ware.refusal = count, is_stocked and price or nil, refusal
        ware.owned, ware.pays = buyer:count_of(name), sellable > 0 and pays or nil
        ware.left = left ~= math.huge and left or nil
        wares[#wares + 1], listed[name] = ware, true
    end
    for _, entry in ipairs(items.parse(self.stock)) do
        add(entry.name, true)
    end
    for _, weapon in ipairs(buyer.inventory.weapons) do
        add(weapon.name)
    end
    for name in pairs(buyer.inventory.counts) do
        add(name)
    end
    return wares
end

---Shuts a player's window.
---@param player Player
function shop.close(player)
    visits[player.id], player.shared.shop = nil, nil
    player:set_context("shop", false)
end

---Ends a visit that can no longer go on, or publishes what has changed.
---@param player Player
---@return table? visit
local function review(player)
    local visit = visits[player.id]
    if not visit then return nil end
    local self, buyer = visit.shop, visit.buyer
    if player.entity ~= buyer or buyer.locked or not is_served(self, buyer) then return shop.close(player) end
    local revision = self.stock_revision + buyer.inventory.revision
    -- Nothing tells when a trader's own prices move.
    local is_due = self.price_of and game.tick % REPRICE_TICKS == 0
    if is_due or visit.revision ~= revision or visit.money ~= buyer.money then
        local wares, old = list_wares(self, buyer), player.shared.shop or {}
        local selected = math.max(1, math.min(old.selected or 1, #wares))
        visit.revision, visit.money = revision, buyer.money
        player.shared.shop =
            { title = self.title, money = buyer.money, wares = wares, selected = selected, note = old.note }
    end
    return visit
end

---Opens a shop's window for a player whose entity is within its range.
---@param player Player
---@param trader Entity
function shop.open(player, trader)
    if not is_served(trader, player.entity) then return end
    visits[player.id], player.shared.shop = { shop = trader, buyer = player.entity }, nil
    player:set_context("shop", true)
    if review(player) then events.emit("shop_opened", player.entity, trader) end
end

---@param player Player
---@param request any # "next", "previous", "select", "buy", "sell" or "close".
---@param item any # By default, the selected one.
local function serve(player, request, item)
    local visit = review(player)
    if not visit then return end
    if request == "close" then return shop.close(player) end
    local window = player.shared.shop
    for index, ware in ipairs(window.wares) do
        if ware.name == item then window.selected = index end
    end
    local ware = window.wares[window.selected]
    if not ware or item ~= nil and ware.name ~= item then return end
    window.note = nil
    if request == "next" or request == "previous" then
        window.selected = (window.selected - (request == "next" and 0 or 2)) % #window.wares + 1
    elseif request == "buy" or request == "sell" then
        local is_done, refusal = visit.shop[request](visit.shop, visit.buyer, ware.name)
        window.note = not is_done and refusal or nil
        review(player)
    end
end

world.component("trading", {
    properties = { markup = 1, buyback = 0.5, shop_range = 6, use_label = "Trade", sold = {}, stock_revision = 0 },
    buy = buy,
    sell = sell,
    restock = function(self)
        self.sold, self.stock_revision = {}, self.stock_revision + 1
    end,
    on_spawn = function(self) items.parse(self.stock) end,
    on_use = function(self, user)
        if user.player then shop.open(user.player, self) end
    end,
})

local function post(x) return { size = v(0.08, 2.1, 0.08), offset = v(x, 0.55, 0.35) } end

world.class("shop", {
    components = { "trading" },
    properties = { title = "Shop", marker = "shop" },
    body = { size = v(2, 1, 0.8) },
    model = {
        color = "#6e5030",
        parts = {
            { size = v(1.9, 0.94, 0.7), offset = v(0, -0.03, 0), color = "#96703f" },
            { size = v(2.05, 0.06, 0.85), offset = v(0, 0.47, 0) },
            post(-0.95),
            post(0.95),
            { size = v(2.3, 0.04, 1.4), offset = v(0, 1.55, -0.1), rotation = v(-0.2, 0, 0), color = "#c8503c" },
            { size = v(0.5, 0.22, 0.3), offset = v(-0.5, 0.61, 0), color = "#5c6a40" },
        },
    },
})

if common.is_first("shop") then
    input.context("shop", { label = "Shop", priority = SHOP_PRIORITY, exclusive = true })
    for _, action in ipairs({
        { "previous", "Previous item", { "up", "w", "left_stick_up", "pad_left_shoulder" } },
        { "next", "Next item", { "down", "s", "left_stick_down", "pad_right_shoulder" } },
        { "buy", "Buy", { "enter", "space", "pad_x" } },
        { "sell", "Sell", { "x", "pad_y" } },
        { "close", "Leave", { "e", "backspace", "pad_b" } },
    }) do
        input.action("shop_" .. action[1], { label = action[2], keys = action[3], context = "shop" })
        input.on("shop_" .. action[1], "started", function(player) serve(player, action[1]) end)
    end
    net.on("std:shop", serve, { args = { "string", "string?" } })
    events.on("tick", function()
        if next(visits) == nil then return end
        for _, player in ipairs(game.players()) do
            review(player)
        end
    end)
    events.on("player_left", shop.close)
end

return shop
