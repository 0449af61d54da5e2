-- The shop's window: `require("@std/shop/client")` in client.lua.

local is_leader = require("@std/common/client/is_leader")("shop")

local GOLD, DIM, BAD, BAR = "#f0c860", "#9aa4b0", "#f08070", "#4a86b8"
local ROWS = 11

local function words(text) return locale.text(text) end
local function ask(request, ware) net.send("std:shop", request, ware and ware.name) end

---@param label string
---@param action string
---@return string
local function with_key(label, action)
    local key = input.key_name(action)
    return key and ("%s  [%s]"):format(label, key) or label
end

-- Only the rows around the selected one are shown, so that keys never select one that is out of sight.
local function list_wares(shop)
    local first = math.max(1, math.min(shop.selected - math.floor(ROWS / 2), #shop.wares - ROWS + 1))
    ui.grid(2, function()
        for index = first, math.min(#shop.wares, first + ROWS - 1) do
            local ware = shop.wares[index]
            local title = words(ware.title) .. (ware.count > 1 and " × " .. ware.count or "")
            local is_selected, is_dear = index == shop.selected, ware.refusal == "Not enough money"
            local color = ware.refusal and not is_selected and DIM or nil
            if ui.button(title, { id = ware.name, width = 220, selected = is_selected, color = color }) then
                ask("select", ware)
            end
            local tag = not ware.price and words("Yours") or ware.refusal and not is_dear and words(ware.refusal)
            ui.label(tag or ("$" .. ware.price), { width = 80, color = tag and DIM or is_dear and BAD or GOLD })
        end
    end)
    if #shop.wares > ROWS then ui.label(("%d / %d"):format(shop.selected, #shop.wares), { color = DIM, size = 14 }) end
end

local function show_ware(shop, ware)
    ui.label(words(ware.title), { size = 26 })
    if ware.description ~= "" then ui.label(words(ware.description), { color = DIM, width = 340 }) end
    ui.space()
    ui.grid(3, function()
        for _, stat in ipairs(ware.stats) do
            ui.label(words(stat.label), { width = 85 })
            ui.progress(stat.share, { width = 140, color = BAR })
            ui.label(stat.text, { width = 105, color = DIM })
        end
    end)
    ui.space()
    if ware.ammo then ui.label(words("Fires") .. ": " .. words(ware.ammo), { color = DIM }) end
    if ware.owned > 0 then ui.label(words("You have") .. ": " .. ware.owned, { color = DIM }) end
    if ware.left then ui.label(words("In stock") .. ": " .. ware.left, { color = DIM }) end
    ui.space()
    if ware.price then
        local label = with_key(("%s  $%d"):format(words("Buy"), ware.price), "shop_buy")
        if ui.button(label, { id = "buy", width = 340, enabled = not ware.refusal, selected = not ware.refusal }) then
            ask("buy", ware)
        end
    end
    if ware.pays then
        local label = with_key(("%s  $%d"):format(words("Sell"), ware.pays), "shop_sell")
        if ui.button(label, { id = "sell", width = 340 }) then ask("sell", ware) end
    end
    local note = shop.note or ware.price and ware.refusal
    if note then ui.label(words(note), { color = BAD }) end
end

events.on("frame", function()
    local shop = game.player and game.player.shared.shop
    if not shop or not is_leader() or game.at_title then return end
    local options = { id = "shop", anchor = "center", width = 700, closable = true }
    local stays = ui.window(words(shop.title or "Shop"), options, function()
        ui.label("$" .. shop.money, { size = 28, color = GOLD })
        ui.separator()
        ui.row(function()
            ui.column(function() list_wares(shop) end)
            ui.space(14)
            ui.column(function()
                if shop.wares[shop.selected] then show_ware(shop, shop.wares[shop.selected]) end
            end)
        end)
        ui.separator()
        ui.row(function()
            if ui.button(with_key(words("Previous"), "shop_previous"), { id = "previous" }) then ask("previous") end
            if ui.button(with_key(words("Next"), "shop_next"), { id = "next" }) then ask("next") end
            if ui.button(with_key(words("Leave"), "shop_close"), { id = "leave" }) then ask("close") end
        end)
    end)
    if not stays then ask("close") end
end)
