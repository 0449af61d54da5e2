-- What a shop's window says of an item.

local items = require("@std/items")

---@param label string
---@param value number
---@param most number # What would fill the bar.
---@param text? string
local function stat(label, value, most, text)
    return { label = label, share = math.sqrt(math.clamp(value / most, 0, 1)), text = text or ("%.0f"):format(value) }
end

---@param def Item
---@return table
return function(def)
    local stats = {}
    local ware = { name = def.name, title = def.title, kind = def.kind, description = def.description, stats = stats }
    local damage = def.damage and (def.blast_radius > 0 and def.blast_damage or def.damage * (def.pellets or 0)) or 0
    if damage > 0 then table.insert(stats, stat("Damage", damage, 260)) end
    if def.kind == "weapon" then
        table.insert(stats, stat("Rate", def.rate, 12, ("%g a second"):format(def.rate)))
        table.insert(stats, stat("Range", def.range, 400, ("%.0f m"):format(def.range)))
        if def.magazine > 0 then table.insert(stats, stat("Magazine", def.magazine, 60)) end
        ware.ammo = items.get(def.ammo) and items.need(def.ammo).title
    elseif def.use == "heal" then
        table.insert(stats, stat("Health", def.amount, 100))
    elseif def.kind == "equipment" and def.modifiers.armor then
        table.insert(stats, stat("Armour", def.modifiers.armor, 10))
    end
    return ware
end
