-- What an entity carries: `local inventory = require("@std/inventory")`. It declares `inventory` and `pickup`.

local common = require("@std/common")
local gadgets = require("./inventory/gadgets")
local handling = require("@std/weapons/handling")
local items = require("@std/items")
local pickups = require("./inventory/pickups")
local show = require("@std/weapons/show")
require("@std/weapons")

---@class Inventory
---@field weapons Weapon[] # By slot.
---@field counts table<string, integer> # All else.
---@field worn table<string, table<string, number>> # What each piece of equipment has added to the wearer's fields.
---@field gadget? string # The chosen one.
---@field revision integer # Goes up at each change.

local inventory = {}

---Lays an item on the ground under a point, and returns the pickup.
---@param position vector
---@param item string
---@param count? integer A bundle by default.
---@return Entity
function inventory.drop(position, item, count) return pickups.drop(position, item, count) end

---Declares what gadgets with that `use` do, from top-level code. The callback returns whether it did anything.
---@param use string
---@param callback fun(user: Entity, def: Item, point: vector?): boolean?
function inventory.gadget(use, callback)
    if type(use) ~= "string" or type(callback) ~= "function" then error("`gadget` takes a name and a function", 2) end
    gadgets[use] = callback
end

---Returns its inventory, about to be changed. Another component's `on_spawn` may give it something before its own.
---@param self Entity
---@return Inventory
local function change(self)
    local own = self.inventory or { weapons = {}, counts = {}, worn = {}, revision = 0 }
    self.inventory, own.revision = own, own.revision + 1
    return own
end

---@param count any
---@return integer
local function whole(count)
    if type(count) ~= "number" or not (count >= 0 and count < 2 ^ 53) then
        error("the count must be a number, and not negative", 3)
    end
    return math.floor(count)
end

---@param self Entity
---@param name string
---@return Weapon?, integer?
local function find_weapon(self, name)
    for index, weapon in ipairs(self.inventory and self.inventory.weapons or {}) do
        if weapon.name == name then return weapon, index end
    end
end

local function slot_of(weapon)
    local def = items.get(weapon.name)
    return def and def.slot or math.huge
end

local function count_of(self, item)
    local def = items.need(item)
    if def.name == "money" then return self.money end
    if def.kind == "weapon" then return find_weapon(self, def.name) and 1 or 0 end
    return self.inventory and self.inventory.counts[def.name] or 0
end

local function room_for(self, item)
    local def = items.need(item)
    return math.max(0, (def.kind == "weapon" and 1 or def.cap) - count_of(self, item))
end

---@param self Entity
---@param modifiers table<string, number>
---@param sign number
local function modify(self, modifiers, sign)
    for field, amount in pairs(modifiers) do
        self[field] = (self[field] or 0) + amount * sign
    end
    if modifiers.max_health and self.health then self.health = math.min(self.health, self.max_health) end
end

---Returns the equipment that it wears in a place.
local function worn_on(self, place)
    for name in pairs(self.inventory.worn) do
        local def = items.get(name)
        if def and def.worn_on == place then return name end
    end
end

local function unequip(self, item)
    local name, own = items.need(item).name, change(self)
    if own.worn[name] then modify(self, own.worn[name], -1) end
    own.worn[name] = nil
    if self.weapon and self.weapon.name == name and not self.mounted_gun then self:hold(nil) end
end

local function equip(self, item)
    local def = items.need(item)
    if count_of(self, item) == 0 then return false end
    local own = change(self)
    if def.kind == "weapon" then
        if not self.hold or self.mounted_gun then return false end
        if self.scouting then gadgets.scout(self, def) end
        local weapon = find_weapon(self, def.name)
        if weapon ~= self.weapon then self:hold(weapon) end
    elseif def.kind == "gadget" then
        if self.scouting and own.gadget ~= def.name then gadgets.scout(self, def) end
        own.gadget = def.name
    elseif def.kind == "equipment" then
        local old = worn_on(self, def.worn_on)
        if old then unequip(self, old) end
        own.worn[def.name] = table.clone(def.modifiers)
        modify(self, def.modifiers, 1)
    else
        return false
    end
    return true
end

local function cycle_weapon(self, step, slot)
    local list = self.inventory.weapons
    local from = self.weapon and table.find(list, self.weapon) or step > 0 and 0 or 1
    for offset = 1, #list do
        local weapon = list[(from + offset * step - 1) % #list + 1]
        if items.get(weapon.name) and (not slot or slot_of(weapon) == slot) then return equip(self, weapon.name) end
    end
    return false
end

local function cycle_gadget(self)
    local own, first = self.inventory, nil
    for name in pairs(own.counts) do
        if (items.get(name) or {}).kind == "gadget" then
            if own.gadget and name > own.gadget then return equip(self, name) end
            first = first or name
        end
    end
    if first then return equip(self, first) end
    change(self).gadget = nil
    return false
end

---@param self Entity
---@param def Item
---@param count integer
local function add(self, def, count)
    local own = change(self)
    if def.name == "money" then
        self.money = self.money + count
        return
    end
    local total = (own.counts[def.name] or 0) + count
    own.counts[def.name] = total > 0 and total or nil
    if def.kind == "ammo" and self.weapon then handling.settle(self, self.weapon) end
end

local function give(self, item, count, weapon)
    local def = items.need(item)
    count = math.min(whole(count or def.bundle), room_for(self, item))
    if count == 0 then return 0 end
    if def.kind == "weapon" then
        local list, index = change(self).weapons, 1
        while list[index] and slot_of(list[index]) <= def.slot do
            index = index + 1
        end
        table.insert(list, index, weapon or handling.new(def))
    else
        add(self, def, count)
    end
    local is_first = def.kind == "weapon" and not self.weapon
        or def.kind == "gadget" and not self.inventory.gadget
        or def.kind == "equipment" and not worn_on(self, def.worn_on)
    if is_first then equip(self, item) end
    events.emit("item_given", self, def.name, count)
    return count
end

local function take(self, item, count)
    local def, held = items.need(item), count_of(self, item)
    count = whole(count or def.bundle)
    if held < count then return false end
    if count == 0 then return true end
    if def.kind == "weapon" then
        local weapon, index = find_weapon(self, def.name)
        table.remove(change(self).weapons, index)
        if self.weapon == weapon and not cycle_weapon(self, 1) then self:hold(nil) end
    else
        if held == count and def.kind == "equipment" then unequip(self, item) end
        add(self, def, -count)
        if held == count and self.inventory.gadget == def.name then cycle_gadget(self) end
    end
    events.emit("item_taken", self, def.name, count)
    return true
end

local function use_item(self, item, point)
    local def = items.need(item)
    if def.kind ~= "gadget" or self.dead or count_of(self, item) == 0 then return false end
    if not gadgets[def.use] then error(('the gadget `%s` has the unknown `use` "%s"'):format(item, def.use), 2) end
    if not gadgets[def.use](self, def, point) then return false end
    if not self.alive then return true end
    show.sound(def, "use", self.position)
    if def.consumed then take(self, item, 1) end
    events.emit("item_used", self, def.name)
    return true
end

local function drop(self, item, count, position)
    local def = items.need(item)
    local weapon = find_weapon(self, def.name)
    count = math.min(whole(count or def.bundle), count_of(self, item))
    if count == 0 or not take(self, item, count) then return nil end
    return pickups.drop(position or self.position, item, count, { weapon = weapon, dropper = self })
end

---Brings it up to the `items` that it starts with.
local function stock_up(self)
    change(self)
    for _, entry in ipairs(items.parse(self.items)) do
        give(self, entry.name, math.max(0, (entry.count or items.need(entry.name).bundle) - count_of(self, entry.name)))
    end
end

local function drop_at_death(self)
    if self.scouting then gadgets.scout(self, self.scouting.def) end
    if self.loot then events.emit("std:loot_dropped", self.position, self.loot) end
    if not self.drops or not self.online then return end
    local def = self.weapon_def and not self.mounted_gun and self:weapon_def()
    if def then self:hold(nil) end
    for index, name in ipairs({ "money", def and def.name or nil, def and def.ammo ~= "" and def.ammo or nil }) do
        local count = name == "money" and self.money or nil
        drop(self, name, count, pickups.beside(self.position, index + 3))
    end
end

world.component("inventory", {
    properties = { money = 0, drops = true },
    give = give,
    take = take,
    count_of = count_of,
    room_for = room_for,
    equip = equip,
    unequip = unequip,
    use_item = use_item,
    drop = drop,
    cycle_weapon = cycle_weapon,
    cycle_gadget = cycle_gadget,

    on_spawn = stock_up,
    on_die = drop_at_death,
    on_revive = function(self)
        stock_up(self)
        if not self.weapon then cycle_weapon(self, 1) end
    end,
    on_defend = function(self, hit)
        for name in pairs(self.inventory.worn) do
            local def = items.get(name)
            hit.amount = hit.amount * math.max(0, 1 - (def and def.protection[hit.kind] or 0))
        end
    end,
})

if common.is_first("inventory") then require("./inventory/controls") end

return inventory
