-- The inventory's window: `require("@std/inventory/client")` in client.lua.

local is_leader = require("@std/common/client/is_leader")("inventory")

local GOLD, DIM, GOOD, BAD = "#f0c860", "#9aa4b0", "#58a060", "#c05040"
local GROUPS = {
    { "weapon", "Weapons" },
    { "gadget", "Gadgets" },
    { "equipment", "Equipment" },
    { "ammo", "Ammunition" },
    { "goods", "Goods" },
}

local is_open, selected = false, 1

local function set_open(is_on)
    is_open = is_on
    input.set_context("inventory", is_on)
end

---Returns what the player carries, in the window's order.
---@return table[]
local function carried()
    local list = {}
    for _, group in ipairs(GROUPS) do
        for _, item in ipairs(game.player and game.player.shared.items or {}) do
            if item.kind == group[1] then list[#list + 1] = item end
        end
    end
    return list
end

---Returns the label of what can be done with an item, and the request for it.
---@param item table
---@return string?, string?
local function main_deed(item)
    if item.kind == "gadget" then
        return item.is_chosen and "Use" or "Choose", item.is_chosen and "use_item" or "equip"
    end
    if item.kind ~= "weapon" and item.kind ~= "equipment" then return nil, nil end
    if item.is_chosen then return item.kind == "weapon" and "Put away" or "Take off", "unequip" end
    return item.kind == "weapon" and "Hold" or "Wear", "equip"
end

local function ask(request, item)
    if request and item then net.send("std:inventory", request, item.name) end
end

input.context("inventory", { label = "Inventory", priority = 7 })
input.action("inventory", { label = "Inventory", keys = { "i", "pad_up" } })

local function action(name, label, keys, callback)
    input.action(name, { label = label, keys = keys, context = "inventory" })
    input.on(name, "started", function()
        if is_leader() then callback(carried()[selected]) end
    end)
end

action("inventory_previous", "Previous item", { "up", "pad_left_shoulder" }, function() selected = selected - 1 end)
action("inventory_next", "Next item", { "down", "pad_right_shoulder" }, function() selected = selected + 1 end)
action("inventory_use", "Hold, wear or use", { "enter", "pad_x" }, function(item)
    if item then ask(select(2, main_deed(item)), item) end
end)
action("inventory_drop", "Drop", { "x", "pad_y" }, function(item) ask("drop", item) end)
action("inventory_close", "Close", { "backspace", "pad_b" }, function() set_open(false) end)

input.on("inventory", "started", function()
    if is_leader() and not (is_open and input.uses_gamepad) then set_open(not is_open) end
end)

local function show_row(item, index)
    local options =
        { id = item.name, width = 200, selected = index == selected, color = item.is_chosen and GOLD or nil }
    if ui.button(locale.text(item.title), options) then selected = index end
    if item.wear then
        local text = ("%.0f%%"):format((1 - item.wear) * 100)
        ui.progress(1 - item.wear, { width = 110, text = text, color = item.wear < 0.6 and GOOD or BAD })
    else
        local has_cap = item.kind ~= "goods" and item.cap > 1
        ui.label(has_cap and ("%d / %d"):format(item.count, item.cap) or item.count, { width = 110, color = DIM })
    end
    local label, request = main_deed(item)
    if not label then
        ui.space()
    elseif ui.button(locale.text(label), { id = item.name .. " use", width = 95 }) then
        ask(request, item)
    end
    if ui.button(locale.text("Drop"), { id = item.name .. " drop" }) then ask("drop", item) end
end

local function show_all(list, money)
    ui.label("$" .. (money or 0), { size = 28, color = GOLD })
    ui.grid(4, function()
        for _, group in ipairs(GROUPS) do
            for index, item in ipairs(list) do
                if item.kind == group[1] and (index == 1 or list[index - 1].kind ~= item.kind) then
                    ui.label(locale.text(group[2]), { size = 14, color = DIM })
                    for _ = 1, 3 do
                        ui.space()
                    end
                end
                if item.kind == group[1] then show_row(item, index) end
            end
        end
    end)
    ui.separator()
    local item = list[selected]
    ui.label(locale.text(item and item.description or "You carry nothing."), { color = DIM })
end

events.on("frame", function()
    if not is_open then return end
    local shared = game.player and game.player.shared
    if not shared or not shared.kit or shared.shop or game.at_title then return set_open(false) end
    local list = carried()
    selected = (selected - 1) % math.max(1, #list) + 1
    local options = { id = "inventory", anchor = "center", width = 500, closable = true }
    if not ui.window(locale.text("Inventory"), options, function() show_all(list, shared.kit.money) end) then
        set_open(false)
    end
end)
