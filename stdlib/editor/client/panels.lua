-- The editor's windows: the palette, the selected thing, and the level.

local files = require("@std/editor/files")
local toml = require("@std/editor/toml")

local HINT =
    "Click to select, drag to move  ·  Q E turn  ·  R F raise, lower  ·  W A S D, Space, C fly  ·  right drag looks"

local group, level_name, shown_id = nil, nil, nil
-- What is typed in the selected thing's fields, until Enter.
local typed = {}
local new = { key = "", value = "", link = "", on = "", send = "" }

---@param state table
---@param tool table
local function palette(state, tool)
    local groups = {}
    for name in pairs(state.palette) do
        groups[#groups + 1] = name
    end
    group = state.palette[group] and group or groups[1]
    if ui.button("Select", { selected = not (tool.kind or tool.linking), width = 190 }) then table.clear(tool) end
    ui.grid(2, function()
        for _, name in ipairs(groups) do
            if ui.button(name, { selected = name == group, size = 14, width = 90 }) then group = name end
        end
    end)
    local kinds = state.palette[group] or {}
    local index, is_clicked = ui.list(kinds, table.find(kinds, tool.kind or ""), { height = 280, id = group })
    if is_clicked then
        tool.kind, tool.linking = kinds[index], nil
    end
end

---Shows a value to edit, and returns the text once Enter is pressed.
---@param key string
---@param value string
---@return string?
local function field(key, value)
    if not typed[key] or typed[key].value ~= value then typed[key] = { value = value, text = value } end
    local text, is_entered
    ui.row(function()
        text, is_entered = ui.field("", typed[key].text, { id = key, width = 160 })
        ui.label(key, { size = 14 })
    end)
    typed[key].text = text
    return is_entered and text or nil
end

---@param key string
---@param hint string
---@param width number
---@return boolean
local function blank(key, hint, width)
    local text, is_entered = ui.field(hint, new[key], { width = width, size = 14 })
    new[key] = text
    return is_entered
end

---@param entry table
---@param edit function
local function fields(entry, edit)
    local name = field("name", tostring(entry.name or ""))
    if name then edit("name", name) end
    local place = field("position", table.concat(entry.position or { 0, 0, 0 }, " "))
    if place then edit("move", place:match("([^%s,]*)[%s,]*([^%s,]*)[%s,]*([^%s,]*)")) end
    for key, value in pairs(entry) do
        local text = not table.find(files.OWN_KEYS, key) and field(key, toml.value(value))
        if text then edit("set", key, text) end
    end
    ui.row(function()
        blank("key", "field", 80)
        local is_entered = blank("value", "value", 100)
        if ui.button("Set", { size = 14 }) or is_entered then edit("set", new.key, new.value) end
    end)
end

---@param entry table
---@param tool table
---@param things table<integer, table>
---@param edit function
local function links(entry, tool, things, edit)
    local function row(name, text, target)
        ui.row(function()
            if ui.button("x", { size = 14, tooltip = "Remove" }) then edit("unlink", name) end
            local thing = things[target] or {}
            ui.label(text .. ": " .. tostring(thing.name or thing.kind or target), { size = 14 })
        end)
    end
    for name, target in pairs(entry.links or {}) do
        row(name, name, target)
    end
    for _, event in ipairs(entry.events or {}) do
        row(event.on, event.on .. " > " .. event.send, event.target)
    end
    ui.row(function()
        blank("link", "link's name", 130)
        if ui.button("Link to...", { size = 14, enabled = new.link ~= "" }) then
            tool.kind, tool.linking = nil, { "link", new.link }
        end
    end)
    ui.row(function()
        blank("on", "event", 80)
        blank("send", "send", 70)
        if ui.button("To...", { size = 14, enabled = new.on ~= "" and new.send ~= "" }) then
            tool.kind, tool.linking = nil, { "event", new.on, new.send }
        end
    end)
end

---@param state table
---@param edit function
local function level_bar(state, edit)
    if ui.button("Undo", { enabled = state.can_undo == true }) then edit("undo") end
    if ui.button("Redo", { enabled = state.can_redo == true }) then edit("redo") end
    local text, is_entered = ui.field("level's name", level_name or state.name or "", { width = 130 })
    level_name = text ~= state.name and text or nil
    if ui.button(state.is_written and "Write" or "Write *", { id = "write" }) or is_entered then edit("write", text) end
    if ui.button("Try", { tooltip = "Play the level as it is now" }) then edit("try") end
end

---@param state table
---@param tool table
---@param things table<integer, table>
---@param edit function
return function(state, tool, things, edit)
    ui.window("Place", { anchor = "top_left", x = 12, y = 12, width = 200 }, function() palette(state, tool) end)
    ui.window("", { id = "level", anchor = "top", y = 12, width = 440 }, function()
        ui.row(function() level_bar(state, edit) end)
    end)
    local entry = state.selected
    if entry then
        if entry.id ~= shown_id then
            shown_id, typed = entry.id, {}
        end
        local title = ("%s  #%d"):format(entry.archetype or entry.class, entry.id)
        ui.window(title, { id = "selected", anchor = "top_right", x = -12, y = 12, width = 270 }, function()
            fields(entry, edit)
            ui.separator()
            links(entry, tool, things, edit)
            ui.separator()
            ui.row(function()
                if ui.button("Duplicate") then edit("duplicate") end
                if ui.button("Delete") then edit("delete") end
            end)
        end)
    end

    local hint = tool.kind and "Click to place " .. tool.kind .. "  ·  X to select again"
        or tool.linking and "Click the target  ·  X to cancel"
        or HINT
    hud.rect({ anchor = "bottom", width = hud.width, height = 32, color = "#10141cc0" })
    hud.text(hint, { anchor = "bottom", y = -7, size = 15 })
    if state.status then
        hud.text(state.status, {
            anchor = "bottom",
            y = -44,
            width = 760,
            align = "center",
            color = state.is_error and "#ff9080" or "#a0f0a0",
        })
    end
end
