-- From a level's file to a draft, and back.
-- A draft's entries are the file's tables, with a number for each `id`, and those numbers as references. Classes and
-- paths are made full, since the draft is written into another mod.

local toml = require("./toml")

---@class Draft
---@field path string The level that it came from.
---@field name string What it is written as.
---@field grid table?
---@field entries table[] Neither this list nor an entry is ever changed, so that undo can keep them.
---@field history table[][]
---@field future table[][]
---@field next_id integer
---@field absorbed table<string, boolean> The `files.signature` of each entry that came from a sector's file.
---@field has_backdrop boolean Whether its sectors keep their own things.
---@field selected integer? The id of the selected entry.
---@field written table[]? The entries as they were last written.
---@field settle function?

local files = {
    MOST_ENTRIES = 2000,
    -- The keys of an entry that have edits of their own. All others are its fields.
    OWN_KEYS = { "class", "archetype", "id", "name", "position", "rotation", "parent", "links", "events" },
}

local MOST_SECTORS = 16
local PATH_KEYS = { file = true, heights = true, colors = true, texture = true, image = true }

---@param path string
---@return table
local function parse(path)
    if not path:lower():find("%.toml$") then error(path .. ": the editor opens only TOML levels", 0) end
    local text, why = vfs.read(path)
    if text and not utf8.len(text) then error(path .. ": save it as UTF-8 for the editor", 0) end
    local ok, read = pcall(toml.read, ((text or ""):gsub("\r\n?", "\n")))
    if not (text and ok) then error(("%s: %s"):format(path, why or read), 0) end
    return read
end

---@param pattern string
---@return string
local function fill(pattern, x, z) return (pattern:gsub("{x}", x):gsub("{z}", z)) end

---Makes the paths and the bare class within a table full.
---@param keys table
---@param path string The file that has it.
---@param sector number[] One for which its paths have a file.
local function root(keys, path, sector)
    local home = path:match("^[^/]*")
    for key, value in pairs(keys) do
        if type(value) == "table" then
            root(value, path, keys.from or sector)
        elseif type(value) == "string" and PATH_KEYS[key] then
            local x, z = unpack(keys.from or sector)
            for _, folder in ipairs({ home .. "/", path:match("^.*/") }) do
                if vfs.exists(folder .. fill(value, x, z)) then keys[key] = folder .. value end
            end
        end
    end
end

---@param class string
---@param path string
---@return string
local function full_class(class, path) return class:find(":") and class or path:match("^[^/]*") .. ":" .. class end

---Calls `change` for each reference of an entry, and returns a copy with its answers. `nil` drops the reference.
---@param entry table
---@param change fun(target: any): any
---@return table
function files.relink(entry, change)
    local copy, links, targets = table.clone(entry), {}, {}
    for name, target in pairs(entry.links or {}) do
        links[name] = change(target)
    end
    for _, event in ipairs(entry.events or {}) do
        local target = change(event.target)
        if target then targets[#targets + 1] = { on = event.on, target = target, send = event.send } end
    end
    copy.links, copy.events = next(links) and links or nil, targets[1] and targets
    copy.parent = entry.parent and change(entry.parent)
    return copy
end

---@param draft Draft
---@param file table
---@param path string
local function add_entries(draft, file, path)
    local list, ids = file.entity or file.entities or {}, {}
    for _, key in ipairs({ "name", "id" }) do
        for index = #list, 1, -1 do
            if list[index][key] then ids[tostring(list[index][key])] = draft.next_id + index - 1 end
        end
    end
    for _, given in ipairs(list) do
        if not (given.class or given.archetype) then error(path .. ": an entry has no `class`", 0) end
        local entry = files.relink(given, function(target) return ids[tostring(target)] end)
        entry.id, entry.class = draft.next_id, entry.class and full_class(entry.class, path)
        root(entry, path, { 0, 0 })
        draft.next_id = draft.next_id + 1
        table.insert(draft.entries, entry)
    end
end

---Tells which entry of a sector's file an entity was made from.
---@param position vector
---@return string
function files.signature(position) return ("%.2f %.2f %.2f"):format(position.x, position.y, position.z) end

---Moves the things of a small grid's sectors into the draft. Returns whether that could be done.
---@param draft Draft
---@return boolean
local function absorb(draft)
    local blocks, paths, read, count = draft.grid.sectors or {}, {}, {}, 0
    for _, block in ipairs(blocks) do
        local from, to = block.from, block.to or block.from
        count = count + (block.file and (math.abs(to[1] - from[1]) + 1) * (math.abs(to[2] - from[2]) + 1) or 0)
        if count > MOST_SECTORS then return false end
        for x = math.min(from[1], to[1]), math.max(from[1], to[1]) do
            for z = math.min(from[2], to[2]), math.max(from[2], to[2]) do
                paths[x .. " " .. z] = block.file and fill(block.file, x, z)
            end
        end
    end
    for place, path in pairs(paths) do
        local ok, file = pcall(parse, path)
        if not ok or file.terrain ~= nil then return false end
        read[place] = file
    end
    local first = #draft.entries + 1
    for place, file in pairs(read) do
        add_entries(draft, file, paths[place])
    end
    for index = first, #draft.entries do
        draft.absorbed[files.signature(vector.create(unpack(draft.entries[index].position or { 0, 0, 0 })))] = true
    end
    for _, block in ipairs(blocks) do
        block.file = nil
    end
    return true
end

---Raises an error if the level cannot be edited.
---@param path string
---@return Draft
function files.open(path)
    local file, name = parse(path), path:lower():match("([^/]*)%.toml$"):gsub("[^%l%d_]", "_"):sub(1, 60)
    local draft = { path = path, grid = file.grid, entries = {}, history = {}, future = {}, next_id = 1, absorbed = {} }
    draft.name = path:find("^my_levels/") and name or "my_" .. name
    add_entries(draft, file, path)
    local grid = draft.grid
    if grid then
        root(grid, path, grid.sectors and grid.sectors[1] and grid.sectors[1].from or { 0, 0 })
        grid.terrain = grid.terrain or {}
        grid.terrain.class = grid.terrain.class or "ground"
        for _, block in ipairs({ grid, unpack(grid.sectors or {}) }) do
            local terrain = block.terrain
            if terrain and terrain.class then terrain.class = full_class(terrain.class, path) end
        end
    end
    draft.has_backdrop = grid ~= nil and not absorb(draft)
    if #draft.entries > files.MOST_ENTRIES then
        error(("%s: the editor opens levels of up to %d entities"):format(path, files.MOST_ENTRIES), 0)
    end
    return draft
end

---@param draft Draft
---@return string
function files.text(draft)
    local sections = {}
    if draft.grid then
        local keys = table.clone(draft.grid)
        keys.sectors = nil
        sections[1] = toml.section("[grid]", keys)
        for _, block in ipairs(draft.grid.sectors or {}) do
            sections[#sections + 1] = toml.section("[[grid.sectors]]", block)
        end
    end
    for _, entry in ipairs(draft.entries) do
        sections[#sections + 1] = toml.section("[[entity]]", entry)
    end
    return table.concat(sections, "\n")
end

return files
