-- The editor's camera, pointer and keys, for client.lua. Require it after `@std/players/client`.

local cameras = require("@std/cameras")
local panels = require("./client/panels")

local UP = vector.create(0, 1, 0)
local REACH, PIN_REACH, DRAG_START = 800, 18, 6
local TURN = math.pi / 12
local LINK_COLOR, EVENT_COLOR, SELECTED_COLOR = "#40c8ff", "#ff9040", "#ffe040"

-- What the next click does: it places `kind`, or sends `linking` and the id of what it hits, or else selects.
local tool = {}
local eye, last_pointer, sent_at = nil, nil, 0
---@type Spectator
local rig
-- The drag under way, and `mod.shared.editor`; each `nil` while there is none.
---@type any, any
local drag, state

local function edit(...) net.send("std:edit", ...) end

input.context("editor", { label = "Editor", priority = 11 })
input.context("editor_trial", { label = "Editor", priority = 11 })

---@param name string
---@param label string
---@param def table
---@param on_press function?
local function action(name, label, def, on_press)
    def.label, def.context = label, def.context or "editor"
    input.action("editor_" .. name, def)
    if on_press then input.on("editor_" .. name, def.interval and "triggered" or "started", on_press) end
end

---@param metres number
local function raise(metres)
    local at = state and state.selected and (state.selected.position or { 0, 0, 0 })
    if at then edit("move", at[1], at[2] + metres, at[3]) end
end

action("fly", "Fly", { left = "a", right = "d", down = "s", up = "w" })
action("rise", "Rise and sink", { negative = "c", positive = "space" })
action("fast", "Fly fast", { keys = "left_shift" })
action("look", "Look by keys", { left = "left", right = "right", down = "down", up = "up" })
action("grab", "Look by dragging", { keys = "mouse_right" })
action("click", "Select, drag or place", { keys = "mouse_left" })
action("left", "Turn left", { keys = "q", interval = 0.2 }, function() edit("turn", TURN) end)
action("right", "Turn right", { keys = "e", interval = 0.2 }, function() edit("turn", -TURN) end)
action("raise", "Raise", { keys = "r", interval = 0.15 }, function() raise(0.25) end)
action("lower", "Lower", { keys = "f", interval = 0.15 }, function() raise(-0.25) end)
action("duplicate", "Duplicate", { keys = "ctrl+d" }, function() edit("duplicate") end)
action("delete", "Delete", { keys = "delete" }, function() edit("delete") end)
action("undo", "Undo", { keys = "ctrl+z" }, function() edit("undo") end)
action("redo", "Redo", { keys = "ctrl+y" }, function() edit("redo") end)
action("write", "Write the level", { keys = "ctrl+s" }, function() edit("write") end)
action("drop", "Put the tool away", { keys = "x" }, function() table.clear(tool) end)
action("try", "Try the level", { keys = "t", context = { "editor", "editor_trial" } }, function() edit("try") end)

---@param entity Entity
local function fly(entity)
    if entity ~= eye then
        eye, rig = entity, cameras.spectator({ position = entity.position, rotation = entity.rotation, speed = 16 })
    end
    local look, pointer = input.value("editor_look") * 1.5 * game.real_dt, input.pointer
    if input.value("editor_grab") and pointer and last_pointer then
        look = look + (pointer - last_pointer) * vector.create(0.004, -0.004, 0)
    end
    last_pointer = input.value("editor_grab") and pointer or nil
    local move = input.value("editor_fly") + vector.create(0, 0, input.value("editor_rise"))
    rig:fly(move * (input.value("editor_fast") and 5 or 1), look, game.real_dt)
    camera.set(assert(rig:view(0)))
    camera.capture_pointer(false)
    local has_moved = rig.position ~= entity.position or vector.magnitude(rig.rotation - entity.rotation) > 0.01
    if has_moved and game.time - sent_at > 0.1 then
        sent_at = game.time
        net.send("std:edit_view", rig.position, rig.rotation)
    end
end

---What has no body, or a thin one, is picked by how near the pointer it is drawn.
---@param pointer vector
---@param hit Hit?
---@return table?
local function thing_under(pointer, hit)
    local nearest, least = nil, PIN_REACH
    for _, thing in ipairs(state.things) do
        if hit and hit.entity == thing.entity then return thing end
        local spot = camera.project(thing.position + UP * (thing.is_pin and 1.3 or 0.3))
        local distance = spot and vector.magnitude(spot - pointer) or math.huge
        if distance < least then
            nearest, least = thing, distance
        end
    end
    return nearest
end

---@param pointer vector
---@param ignore Entity?
---@return Hit?
local function hit_under(pointer, ignore)
    local filter = ignore and ignore.alive and { ignore = ignore } or nil
    return physics.raycast(rig.position, assert(camera.ray(pointer)), REACH, filter)
end

---@param pointer vector
local function click(pointer)
    local hit = hit_under(pointer)
    local thing = thing_under(pointer, hit)
    if tool.kind then
        if hit then edit("place", tool.kind, hit.point.x, hit.point.y, hit.point.z) end
    elseif tool.linking then
        if not thing then return end
        table.insert(tool.linking, thing.id)
        edit(unpack(tool.linking))
        table.clear(tool)
    elseif thing then
        edit("select", thing.id)
        -- It keeps its height above the ground, and its place beside the pointer.
        local behind, filter = hit_under(pointer, thing.entity), thing.entity.alive and { ignore = thing.entity } or nil
        local below = physics.raycast(thing.position + UP * 0.3, -UP, 50, filter)
        if behind then
            local side, height = thing.position - behind.point, below and thing.position.y - below.point.y or 0
            drag = { entity = thing.entity, from = pointer, offset = vector.create(side.x, height, side.z) }
        end
    else
        edit("select")
    end
end

---@param pointer vector
local function go_on_dragging(pointer)
    if vector.magnitude(pointer - drag.from) < (drag.has_begun and 0.5 or DRAG_START) then return end
    local hit = hit_under(pointer, drag.entity)
    if not hit then return end
    local to = hit.point + drag.offset
    local below = physics.raycast(to + UP * 2, -UP, 50, drag.entity.alive and { ignore = drag.entity } or nil)
    drag.from, drag.has_begun = pointer, true
    edit("drag", to.x, below and below.point.y + drag.offset.y or to.y, to.z)
end

---@param from table
---@param to table?
---@param text string
---@param color string
---@param height number Of its label.
local function arrow(from, to, text, color, height)
    if not to then return end
    effects.debug_arrow(from.position + UP * 1.3, to.position + UP * 1.3, { color = color })
    hud.text(text, { at = (from.position + to.position) / 2 + UP * height, size = 14, color = color })
end

local function draw_things()
    local by_id = {}
    for _, thing in ipairs(state.things) do
        by_id[thing.id] = thing
    end
    for _, thing in ipairs(state.things) do
        local is_selected = state.selected and state.selected.id == thing.id
        if is_selected or vector.magnitude(thing.position - rig.position) < 120 then
            if is_selected or thing.name or thing.is_pin then
                local color = is_selected and SELECTED_COLOR or nil
                local label = thing.name or thing.kind:match("[^:]*$")
                hud.text(label, { at = thing.position + UP * 2.4, size = 15, color = color })
            end
            for name, target in pairs(thing.links or {}) do
                arrow(thing, by_id[target], name, LINK_COLOR, 1.7)
            end
            for _, event in ipairs(thing.events or {}) do
                arrow(thing, by_id[event.target], event.on .. " > " .. event.send, EVENT_COLOR, 0.8)
            end
        end
        if is_selected then
            local radius = math.clamp(tonumber(state.selected.radius) or 1.2, 0.5, 1000)
            effects.debug_sphere(thing.position, radius, { color = SELECTED_COLOR })
            hud.circle({ at = thing.position, radius = 4, color = SELECTED_COLOR })
        end
    end
    return by_id
end

events.on("frame", function()
    local entity = game.player and game.player.entity
    state = not game.at_title and mod.shared.editor or nil
    local is_editing = state ~= nil and not state.is_trying
    input.set_context("editor", is_editing)
    input.set_context("editor_trial", state ~= nil and not is_editing)
    if state and not is_editing then
        hud.text((input.key_name("editor_try") or "?") .. ": back to the editor", { anchor = "top", y = 76 })
    end
    if not (is_editing and entity) then return end

    fly(entity)
    local pointer = input.pointer
    if not input.value("editor_click") then drag = nil end
    if pointer and input.pressed("editor_click") then
        click(pointer)
    elseif pointer and drag then
        go_on_dragging(pointer)
    end
    local aim = pointer and tool.kind and hit_under(pointer)
    if aim then effects.debug_sphere(aim.point, 0.5, { color = LINK_COLOR }) end
    panels(assert(state), tool, draw_things(), edit)
end)
