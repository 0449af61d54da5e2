-- A level editor, as a mode: `game.mode("editor", require("@std/editor").mode({ level = "yard", hero = "ranger" }))`.

local edits = require("./editor/edits")
local files = require("./editor/files")
local players = require("@std/players")
local stage = require("./editor/stage")

---@class EditorOptions
---@field level string What it opens, unless `--level` names another.
---@field hero string? The class or archetype as which a player tries the level.
---@field title string?
---@field description string?
---@field view vector? Where the camera starts.
---@field scenery string[]? Classes that are kept in the level, but cannot be edited.
---@field pins string[]? Classes that act by themselves, so that a pin must stand for them.
---@field on_start fun()? Runs as editing or a trial starts.

local editor = {}

local MOST_UNDO = 200
local USAGE = "select, place, move, turn, duplicate, delete, name, set, link, event, unlink, undo, redo, write, try"

-- It lasts through changes of mode, and so through trials.
local draft ---@type Draft?
local is_active, is_trying, last_verb = false, false, nil
local scenery, pins, before = {}, {}, {}
local view = { position = vector.zero, rotation = vector.create(-0.55, 0, 0) }

world.class("std_editor_eye", {})

---@return table<string, string[]>
local function palette()
    local groups = {}
    local function add(group, kind)
        groups[group] = groups[group] or {}
        table.insert(groups[group], kind)
    end
    for group, kinds in pairs(data.get("editor_palette") or {}) do
        for _, kind in ipairs(type(kinds) == "table" and kinds or { kinds }) do
            add(group, tostring(kind))
        end
    end
    for _, name in ipairs(data.sections()) do
        if type(assert(data.get(name)).class) == "string" then add("archetypes", name) end
    end
    return groups
end

---@param status string?
---@param is_error boolean?
local function publish(status, is_error)
    local things, old = {}, mod.shared.editor or {}
    local shared = { things = things, palette = old.palette or palette(), is_trying = is_trying }
    shared.status, shared.is_error, mod.shared.editor = status, is_error, shared
    if not draft or is_trying then return end
    local by_id = stage.index(draft.entries)
    for _, entry in ipairs(draft.entries) do
        local entity = stage.entity(entry.id)
        local thing = { id = entry.id, entity = entity, position = stage.pose(entry, by_id) }
        thing.name, thing.kind = entry.name, entry.archetype or entry.class
        thing.links, thing.events, thing.is_pin = entry.links, entry.events, entity and entity:is_a("std_editor_pin")
        if entity then things[#things + 1] = thing end
    end
    shared.selected, shared.name, shared.is_written =
        by_id[draft.selected or 0], draft.name, draft.entries == draft.written
    shared.can_undo, shared.can_redo = #draft.history > 0, #draft.future > 0
end

local function settle()
    local failure = stage.show(assert(draft).entries, scenery, pins)
    if failure then error(failure, 0) end
end

---@param from table[][]
---@param to table[][]
local function travel(from, to)
    if #from == 0 then error("there is nothing more to take back, or to do again", 0) end
    local open = assert(draft)
    table.insert(to, open.entries)
    open.entries = table.remove(from)
    stage.show(open.entries, scenery, pins)
end

local commands = {}

function commands.undo(open) travel(open.history, open.future) end

function commands.redo(open) travel(open.future, open.history) end

function commands.write(open, name)
    local path = game.write_level(name or open.name, files.text(open))
    open.name, open.written = name or open.name, open.entries
    return "Wrote " .. path
end

function commands.try()
    is_trying = not is_trying
    game.set_mode(assert(game.current_mode))
end

---Does an edit whole, or not at all.
---@param open Draft
---@param verb string
local function edit(open, verb, ...)
    local entries, selected = open.entries, open.selected
    local ok, why = pcall(edits[verb], open, ...)
    if ok then
        ok, why = pcall(settle)
    end
    if not ok then
        open.entries, open.selected = entries, selected
        stage.show(entries, scenery, pins)
        error(why, 0)
    end
    if open.entries == entries or verb == "drag" and last_verb == "drag" then return end
    if #open.history >= MOST_UNDO then table.remove(open.history, 1) end
    table.insert(open.history, entries)
    open.future = {}
end

---@param verb any
---@return string?
local function obey(verb, ...)
    if not (is_active and draft) then error("no level is open: start the editor's mode", 0) end
    if is_trying and verb ~= "try" then error("end the trial first, with `edit try`", 0) end
    if commands[verb] then return commands[verb](draft, ...) end
    if not edits[verb] then error("`edit` takes one of: " .. USAGE, 0) end
    return edit(draft, verb, ...)
end

---Returns whether it was done, and what there is to say.
---@return boolean, string?
local function run(verb, ...)
    local ok, said = pcall(obey, verb or "", ...)
    last_verb = ok and verb or nil
    if is_active then publish(said, not ok) end
    return ok, said
end

---@param value any
---@return boolean
local function is_sound(value) return type(value) == "vector" and vector.magnitude(value) < 1e6 end

---Removes what the host has made of an entry that the draft has too.
---@param entity Entity
local function drop_double(entity)
    if not (is_active and draft and entity.alive) or stage.is_spawning() or entity.player then return end
    if draft.absorbed[files.signature(entity.position)] and not scenery[entity.class] then
        local x, z = sectors.at(entity.position)
        if x and z and sectors.state(x, z) ~= "loaded" and sectors.ground(x, z) ~= entity then entity:destroy() end
    end
end

---@param path string
---@param start vector
local function open_level(path, start)
    if draft and draft.path == path then return end
    local ok, opened = pcall(files.open, path)
    draft, is_trying, view.position = ok and opened or nil, false, start
    if not draft then return log.error(opened) end
    draft.written, draft.settle = draft.entries, settle
end

---@param options EditorOptions
local function start(options)
    open_level(assert(game.level), options.view or vector.create(0, 20, 30))
    is_active, before = true, { no_ai = console.get("no_ai"), no_physics = console.get("no_physics") }
    stage.forget()
    if options.on_start then options.on_start() end
    if not draft then return publish("This level cannot be edited; the console says why.", true) end
    local made = {}
    for _, entry in ipairs(draft.entries) do
        if not scenery[entry.class or ""] then table.insert(made, entry) end
    end
    -- The host has spawned the level's own entities. Those of the draft take their place.
    for _, entity in ipairs(world.all()) do
        if entity.alive and not scenery[entity.class] then entity:destroy() end
    end
    if is_trying then
        stage.play(made)
        return publish()
    end
    console.set("no_ai", true)
    console.set("no_physics", true)
    local failure = stage.show(draft.entries, scenery, pins)
    publish(
        failure or draft.has_backdrop and "What the sectors hold is a backdrop, and stays as it is." or nil,
        failure ~= nil
    )
end

---Declares the editor's command and messages, and returns the keys of its mode. A game has one editor.
---@param options EditorOptions
---@return Mode
function editor.mode(options)
    for _, class in ipairs(options.scenery or {}) do
        scenery[class:find(":") and class or mod.id .. ":" .. class] = true
    end
    for _, class in ipairs({ "graph", "squad", "spawner", "trigger", unpack(options.pins or {}) }) do
        pins[class:match("[^:]*$")] = true
    end

    console.command("edit", "Edits the level: " .. USAGE .. ".", function(...)
        local ok, said = run(...)
        if not ok then log.warn(said) end
    end)
    net.on("std:edit", function(player, ...)
        -- Edits end in files, so a player at another machine may only look on.
        if player.public_key then return end
        local count = select("#", ...)
        for index = 1, count do
            local kind = type((select(index, ...)))
            if count > 8 or kind ~= "string" and kind ~= "number" then return end
        end
        run(...)
    end)
    net.on("std:edit_view", function(player, position, rotation)
        local eye = player.entity
        if not (eye and eye:is_a("std_editor_eye") and is_sound(position) and is_sound(rotation)) then return end
        view.position, view.rotation, eye.position, eye.rotation = position, rotation, position, rotation
    end)
    events.on("entity_spawned", drop_double)

    return {
        title = options.title,
        description = options.description,
        level = options.level,
        on_start = function() start(options) end,
        on_player_joined = function(player)
            player.shared.is_hud_hidden = not is_trying
            if not is_trying then
                players.possess(player, world.spawn("std_editor_eye", table.clone(view)), 0)
                return players.lock(player, "editor", true)
            end
            local has_start = #world.near(view.position, 1e6, { tag = "player_start", limit = 1 }) > 0
            local rotation = vector.create(0, view.rotation.y, 0)
            players.spawn(
                player,
                options.hero,
                not has_start and { position = view.position, rotation = rotation } or nil
            )
        end,
        on_end = function()
            is_active, mod.shared.editor = false, nil
            is_trying = is_trying and last_verb == "try"
            last_verb = nil
            for _, player in ipairs(game.players()) do
                player.shared.is_hud_hidden = nil
            end
            for name, value in pairs(before) do
                console.set(name, value)
            end
        end,
    }
end

return editor
