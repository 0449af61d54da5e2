-- A player's keys for weapons and gadgets, and what the inventory's window may ask for.

local items = require("@std/items")

---Returns what a player controls, if it carries things and is free to use them.
---@param player Player
---@return Entity?
local function carrier(player)
    local e = player.entity
    return e and e.inventory and not e.dead and not e.locked and e or nil
end

---@param name string
---@param label string
---@param keys string[]
---@param callback fun(e: Entity)
local function action(name, label, keys, callback)
    input.action(name, { label = label, keys = keys })
    input.on(name, "started", function(player)
        local e = carrier(player)
        if e then callback(e) end
    end)
end

for slot = 1, 9 do
    action("weapon_" .. slot, "Weapon " .. slot, { tostring(slot) }, function(e) e:cycle_weapon(1, slot) end)
end
action("next_weapon", "Next weapon", { "wheel_down", "pad_right" }, function(e) e:cycle_weapon(1) end)
action("previous_weapon", "Previous weapon", { "wheel_up", "pad_left" }, function(e) e:cycle_weapon(-1) end)
action("next_gadget", "Next gadget", { "x", "pad_left_shoulder" }, function(e) e:cycle_gadget() end)
action("gadget", "Use gadget", { "g", "pad_right_shoulder" }, function(e)
    if e.inventory.gadget then e:use_item(e.inventory.gadget) end
end)
action("heal", "Heal", { "h", "pad_down" }, function(e)
    for name in pairs(e.inventory.counts) do
        local def = items.get(name)
        if def and def.use == "heal" and e:use_item(name) then return end
    end
end)

local REQUESTS = { equip = true, unequip = true, use_item = true, drop = true }

net.on("std:inventory", function(player, request, item)
    local e = carrier(player)
    if e and REQUESTS[request] and items.get(item) then e[request](e, item) end
end, { args = { "string", "string" } })
