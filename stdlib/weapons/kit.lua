-- Tells each player's client what they hold and carry. Nothing is written while nothing changes.

local common = require("@std/common")
local handling = require("./handling")
local items = require("@std/items")

local NONE = {}

---What was last published for each player, by id.
local shown = common.table("kits")

local function rounded(value, step) return math.floor(value / step + 0.5) * step end

local function put(target, key, value)
    if target[key] ~= value then target[key] = value end
end

---@param e Entity
---@return table[] weapons, table[] everything, table? gadget
local function list_items(e)
    local weapons, carried, gadget = {}, {}, nil
    local inventory = e.inventory or NONE
    local function add(name, count, extra)
        local def = items.get(name)
        if not def then return end
        extra.name, extra.title, extra.count, extra.kind = name, def.title, count, def.kind
        extra.description, extra.cap = def.description, def.cap
        carried[#carried + 1] = extra
        return def
    end
    for _, weapon in ipairs(inventory.weapons or { e.weapon }) do
        local is_held = weapon == e.weapon
        local def = add(weapon.name, 1, { is_chosen = is_held, wear = rounded(weapon.wear, 0.01) })
        if def then
            weapons[#weapons + 1] = { name = def.name, title = def.title, slot = def.slot, is_held = is_held }
        end
    end
    for name, count in pairs(inventory.counts or NONE) do
        local def = add(name, count, { is_chosen = inventory.gadget == name or inventory.worn[name] ~= nil })
        if def and inventory.gadget == name then gadget = { name = name, title = def.title, count = count } end
    end
    return weapons, carried, gadget
end

---Writes what the first-person view needs. It is compared at each tick, so that edits to the data show at once.
---@param shared table
---@param def Item?
local function publish_held(shared, def)
    if not def then return put(shared, "held", nil) end
    local held = shared.held or {}
    put(shared, "held", held)
    put(held, "model", def.model)
    put(held, "offset", def.view_offset)
    put(held, "muzzle", def.muzzle)
    put(held, "recoil", def.recoil)
    put(held, "has_flash", def.strategy == "bullet" and def.effects.muzzle ~= false)
    put(held, "is_blade", def.strategy == "melee")
    put(held, "is_gun", def.strategy ~= "melee" and def.machine == "")
end

---@param player Player
local function publish(player)
    local e, shared = player.entity, player.shared
    if not e or not (e.weapon_def or e.inventory) then
        if shown[player.id] then
            shown[player.id], shared.kit, shared.held, shared.items = nil, nil, nil, nil
        end
        return
    end
    local last, weapon = shown[player.id] or NONE, e.weapon
    local def, revision = weapon and items.get(weapon.name), e.inventory and e.inventory.revision
    local kit, wear = shared.kit or {}, def and rounded(weapon.wear, 0.01)
    if last.entity ~= e or last.weapon ~= weapon or last.revision ~= revision or kit.wear ~= wear then
        kit.list, shared.items, kit.gadget = list_items(e)
        kit.weapon, kit.title, kit.wear = def and def.name, def and def.title, wear
        shown[player.id], shared.kit = { entity = e, weapon = weapon, revision = revision }, kit
    end
    publish_held(shared, not e.mounted_gun and def or nil)
    local has_magazine = def and def.magazine > 0
    put(kit, "money", e.money)
    put(kit, "status", def and weapon.status)
    put(kit, "loaded", has_magazine and weapon.loaded or nil)
    put(kit, "magazine", has_magazine and def.magazine or nil)
    put(kit, "reserve", def and handling.reserve(e, def))
    put(kit, "heat", def and rounded(handling.heat(weapon, def, game.time), 0.02))
    put(kit, "spread", def and rounded(handling.spread(e, weapon, def, game.time), 0.002))
    put(kit, "is_aiming", def and weapon.is_aiming or false)
    put(kit, "is_blocking", def and weapon.is_blocking or false)
    put(kit, "is_scouting", e.scouting ~= nil)
    put(kit, "scope", e.scouting ~= nil or def and def.scope and weapon.is_aiming or false)
end

if common.is_first("kit") then
    events.on("tick", function()
        for _, player in ipairs(game.players()) do
            publish(player)
        end
    end)
    events.on("player_left", function(player) shown[player.id] = nil end)
end
