-- The edits. Each takes the draft and words from the console or a client, and raises an error if they are wrong.

local files = require("./files")
local stage = require("./stage")
local toml = require("./toml")
local wrap = require("@std/axes").wrap

local edits = {}

local FARTHEST = 1e6
local LONGEST = 500

local function refuse(text, ...) error(text:format(...), 0) end

---@param word any
---@return number
local function number(word)
    local value = tonumber(word)
    if not (value and math.abs(value) <= FARTHEST) then
        refuse("`%s` must be a number up to a million", tostring(word))
    end
    return math.round(value * 1000) / 1000 + 0
end

---@param word any
---@param what string
---@return string
local function key_name(word, what)
    if not (type(word) == "string" and #word <= 64 and word:find("^%a[%w_]*$")) then
        refuse("%s must be a word of letters, digits and `_`", what)
    end
    return word
end

---@return string
local function phrase(...)
    local text = table.concat({ ... }, " ")
    if #text > LONGEST or not utf8.len(text) then refuse("text must be UTF-8 of up to %d bytes", LONGEST) end
    return text
end

---@param draft Draft
---@param word any An id, or else a name.
---@return table
local function find(draft, word)
    local named
    for _, entry in ipairs(draft.entries) do
        if entry.id == tonumber(word) then return entry end
        if word and entry.name == word then named = named or entry end
    end
    if not named then refuse("nothing has the id or the name `%s`", tostring(word)) end
    return named
end

---Puts a copy in the place of the selected entry, and returns it.
---@param draft Draft
---@return table
local function change(draft)
    if not draft.selected then refuse("select something first") end
    local entry = find(draft, draft.selected)
    local index, copy = table.find(draft.entries, entry), table.clone(entry)
    draft.entries = table.clone(draft.entries)
    draft.entries[assert(index)] = copy
    return copy
end

---@param draft Draft
---@param entry table
local function add(draft, entry)
    if #draft.entries >= files.MOST_ENTRIES then refuse("a level holds up to %d entities", files.MOST_ENTRIES) end
    entry.id, draft.selected, draft.next_id = draft.next_id, draft.next_id, draft.next_id + 1
    draft.entries = table.clone(draft.entries)
    table.insert(draft.entries, entry)
end

function edits.select(draft, ...) draft.selected = ... and find(draft, phrase(...)).id or nil end

function edits.place(draft, kind, x, y, z)
    local entry, section = { position = { number(x), number(y), number(z) } }, data.get(phrase(kind))
    if section and section.class then
        entry.archetype = kind
    else
        entry.class = tostring(kind):find(":") and kind or mod.id .. ":" .. kind
    end
    add(draft, entry)
    draft.settle()
    local lifted = change(draft)
    lifted.position = { number(x), number(number(y) + stage.lift(entry.id)), number(z) }
end

function edits.move(draft, x, y, z)
    local entry = change(draft)
    if entry.parent then refuse("it moves with its parent") end
    entry.position = { number(x), number(y), number(z) }
end

function edits.turn(draft, yaw)
    local entry = change(draft)
    local old = entry.rotation or { 0, 0, 0 }
    entry.rotation = { old[1], number(wrap(old[2] + number(yaw))), old[3] }
end

function edits.duplicate(draft)
    local copy = table.clone(change(draft))
    local x, y, z = unpack(copy.position or { 0, 0, 0 })
    copy.name, copy.position = nil, { number(x + 2), y, z }
    add(draft, copy)
end

function edits.delete(draft)
    local id, kept = change(draft).id, {}
    for _, entry in ipairs(draft.entries) do
        if entry.parent == id then refuse("delete what is attached to it first") end
        if entry.links or entry.events then
            entry = files.relink(entry, function(target) return target ~= id and target or nil end)
        end
        if entry.id ~= id then kept[#kept + 1] = entry end
    end
    draft.entries, draft.selected = kept, nil
end

function edits.name(draft, ...)
    local entry, name = change(draft), phrase(...)
    if tonumber(name) then refuse("a name must not be a number") end
    for _, other in ipairs(draft.entries) do
        if other ~= entry and other.name == name then refuse("the name `%s` is taken", name) end
    end
    entry.name = name ~= "" and name or nil
end

---@param value any
---@return boolean
local function is_scale(value)
    local factors = type(value) == "table" and value or { value, value, value }
    for _, factor in ipairs(factors) do
        if not (type(factor) == "number" and factor > 0 and factor <= FARTHEST) then return false end
    end
    return #factors == 3
end

function edits.set(draft, key, ...)
    local entry, text = change(draft), phrase(...)
    if table.find(files.OWN_KEYS, key_name(key, "a field")) or key == "properties" then
        refuse("`%s` is no field", key)
    end
    local ok, read = pcall(toml.read, "value = " .. text)
    local is_value = ok and next(read) == "value" and not next(read, "value")
    entry[key] = text ~= "" and text or nil
    if is_value then entry[key] = read.value end
    phrase(toml.value(entry[key]))
    if key == "scale" and entry.scale ~= nil and not is_scale(entry.scale) then
        refuse("`scale` must be one number or three, each above zero")
    end
end

function edits.link(draft, name, ...)
    local entry = change(draft)
    entry.links = table.clone(entry.links or {})
    entry.links[key_name(name, "a link's name")] = find(draft, phrase(...)).id
end

function edits.event(draft, on, send, ...)
    local entry = change(draft)
    entry.events = table.clone(entry.events or {})
    if #entry.events >= 64 then refuse("an entity has up to 64 event targets") end
    local target = find(draft, phrase(...)).id
    table.insert(entry.events, { on = key_name(on, "an event"), target = target, send = key_name(send, "a message") })
end

function edits.unlink(draft, name)
    local entry, kept = change(draft), {}
    local links = table.clone(entry.links or {})
    for _, event in ipairs(entry.events or {}) do
        if event.on ~= name then kept[#kept + 1] = event end
    end
    if not links[key_name(name, "a link's name")] and #kept == #(entry.events or {}) then
        refuse("it has no link or event `%s`", name)
    end
    links[name] = nil
    entry.links, entry.events = next(links) and links or nil, kept[1] and kept
end

-- A move that is one step of undo with the drags just before it.
edits.drag = edits.move

return edits
