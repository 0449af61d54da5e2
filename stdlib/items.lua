-- The catalogue of weapons, ammunition, gadgets, equipment and goods: `local items = require("@std/items")`.
-- It is made afresh at each load and reload. Everything else holds items by name, and so follows edits.

local KEYS = require("./items/keys")
local READY = require("./items/ready")
local common = require("@std/common")
local models = require("./items/models")
local problems = require("./items/problems")

local MOST_DEPTH = 16
local MOST_PARTS = 32
local LIMITS = {
    rate = { 0.01, 60 },
    pellets = { 1, 64 },
    range = { 0.1, 10000 },
    speed = { 0.1, 2000 },
    zoom = { 1, 50 },
    blast_radius = { 0, 200 },
    spread = { 0, 1.5 },
    bounce = { 0, 1 },
    block = { 0, 1 },
    bundle = { 1, 1e9 },
    pull_time = { 0.01, 60 },
    max_charges = { 1, 64 },
}
local ANY_NUMBER = { 0, 1e9 }
local ENTRIES = { sounds = "string", modifiers = "number", protection = "number", combo = "number" }
local VECTORS = { size = true, offset = true, rotation = true, scale = true }
local MODELS = { model = true, projectile = true }

---@class Item
---@field name string
---@field kind "weapon"|"ammo"|"gadget"|"equipment"|"goods"
---@field [string] any

---@type table<string, Item>
local catalogue = common.table("items")

local items = {}

---@param value any
---@return any # A vector for three numbers, and anything else as it is.
local function as_vector(value)
    if type(value) ~= "table" or #value ~= 3 then return value end
    local x, y, z = tonumber(value[1]), tonumber(value[2]), tonumber(value[3])
    return x and y and z and vector.create(x, y, z) or value
end

---Copies particles from data, where a vector is three numbers.
---@param value any
---@param depth integer
---@return any
local function with_vectors(value, depth)
    if type(value) ~= "table" or depth == 0 then return value end
    local copy = {}
    for key, each in pairs(value) do
        copy[key] = (key == "velocity" or key == "area") and as_vector(each) or with_vectors(each, depth - 1)
    end
    return copy
end

---Starts a path at the mod that wrote it.
---@param path string
---@param origin Origin?
---@return string
local function rooted(path, origin)
    local first = string.match(path, "^[^/\\]*") or ""
    if not origin or first == "@std" or mod.find(string.lower(first)) then return path end
    return origin.mod .. "/" .. path
end

---Returns a model as a plain list of `parts`, from a file's path, one slot or a list.
---@param value any
---@param origin Origin?
---@return table?
local function read_model(value, origin)
    if type(value) == "string" then value = { file = value } end
    local slots = type(value) == "table" and (value.parts or { value })
    if type(slots) ~= "table" or #slots > MOST_PARTS then return nil end
    local parts = {}
    for index, slot in ipairs(slots) do
        if type(slot) ~= "table" then return nil end
        local part = { color = value.color }
        for key, each in pairs(slot) do
            local is_path = (key == "file" or key == "texture") and type(each) == "string"
            part[key] = is_path and rooted(each, origin) or VECTORS[key] and as_vector(each) or each
        end
        parts[index] = part
    end
    return { parts = parts }
end

---Lays a section's table over the one that the item had. Lists are replaced.
---@return table?, string? problem
local function read_table(name, key, value, old)
    local result = value[1] == nil and table.clone(old) or {}
    for entry, each in pairs(value) do
        if ENTRIES[key] and (type(each) ~= ENTRIES[key] or each ~= each) then
            return nil, ("must hold only %ss"):format(ENTRIES[key])
        end
        if key == "effects" then each = with_vectors(each, 3) end
        result[entry] = key == "sounds" and rooted(each, data.origin(name, "sounds." .. entry)) or each
    end
    return result
end

---@return any value, string? problem
local function read_key(name, key, value, default, old)
    if MODELS[key] then
        local model = read_model(value, data.origin(name, key))
        return model, not model and ("must be a file, a slot, or up to %d `parts`"):format(MOST_PARTS) or nil
    end
    if default == nil then return value end
    if type(default) == "vector" then value = as_vector(value) end
    if key == "combo" and type(value) == "number" then value = { value } end
    if type(default) == "string" and type(value) == "table" and type(value[1]) == "string" then
        return nil, "must be text; in an .ltx file, put quotes around text that has commas"
    end
    if type(value) ~= type(default) then return nil, ("must be a %s, not a %s"):format(type(default), type(value)) end
    if type(value) == "table" then return read_table(name, key, value, old) end
    local limits = type(value) == "number" and (LIMITS[key] or ANY_NUMBER)
    if limits and not (value >= limits[1] and value <= limits[2]) then
        return nil, ("must be from %g to %g"):format(limits[1], limits[2])
    end
    return value
end

---Puts a section in the catalogue if it is an item, after the one that it is like. A bad key keeps its default.
---@param name string
---@param depth integer
---@return Item?
local function build(name, depth)
    if catalogue[name] or depth > MOST_DEPTH then return catalogue[name] end
    local section, ready = data.get(name) or {}, READY[name]
    local like = type(section.like) == "string" and not ready and build(string.lower(section.like), depth + 1)
    local kind = (ready or like or section).kind
    if not KEYS[kind or false] or section.class and not ready then
        local is_typo = depth == 1 and string.match(tostring(section.like), "^std_") and not section.class
        if is_typo then problems.note(name, "like", "names no item") end
        return nil
    end
    local def = table.clone(like or KEYS[kind])
    for key, value in pairs(ready or {}) do
        def[key] = value
    end
    for key, given in pairs(section) do
        local value, problem = read_key(name, key, given, KEYS[kind][key], def[key])
        if problem then problems.note(name, key, problem) end
        if not problem then def[key] = value end
    end
    def.name, def.kind, def.model = name, kind, def.model or models.parcel
    def.title = def.title ~= "" and def.title or name
    def.ammo = def.ammo and string.lower(def.ammo)
    catalogue[name] = def
    return def
end

---Returns an item's data, with all defaults filled in, or `nil`. It is there from the `mods_loaded` event on.
---@param name any
---@return Item?
function items.get(name) return type(name) == "string" and (catalogue[name] or catalogue[string.lower(name)]) or nil end

---The same, but an unknown name is an error.
---@param name any
---@return Item
function items.need(name)
    local help = 'help: an item is a data section with a `kind` such as "weapon", or with `like = "std_rifle"`'
    return items.get(name) or error(("there is no item `%s`\n%s"):format(tostring(name), help), 3)
end

---Returns every item, by name.
---@return Item[]
function items.all()
    local list = {}
    for _, def in pairs(catalogue) do
        list[#list + 1] = def
    end
    return list
end

---Reads a list such as `{ "std_rifle", "std_bullets 90" }`, or one such text.
---@param list string|string[]?
---@return { name: string, count: integer? }[]
function items.parse(list)
    local entries = {}
    for _, text in ipairs(type(list) == "table" and list or { list ~= "" and list or nil }) do
        local name, count = string.match(tostring(text), "^(.-)%s+(%d+)$")
        entries[#entries + 1] = { name = items.need(name or text).name, count = tonumber(count) }
    end
    return entries
end

if common.is_first("items") then
    events.on("mods_loaded", function()
        for name in pairs(READY) do
            build(name, 1)
        end
        for _, name in ipairs(data.sections()) do
            build(name, 1)
        end
        for name, def in pairs(catalogue) do
            if def.kind == "weapon" and def.ammo ~= "" and not catalogue[def.ammo] then
                problems.note(name, "ammo", "names no item")
                def.ammo = ""
            end
        end
        problems.report()
    end)
end

return items
