-- The HUD: `local widgets = require("@std/hud/client")`. It is a list of named widgets, which all mods share.

---@class HudFrame What widgets are given. It is the same table in each frame.
---@field dt number Real seconds since the last frame.
---@field player Player
---@field entity? Entity What the player possesses.
---@field shared table The player's shared data.
---@field view table `shared.view`, or an empty table.
---@field position vector Where the player is; the camera's position if they have no entity.
---@field heading number Where the camera looks: radians clockwise from north, which is -Z.
---@field state "play"|"cutscene"|"map"

---@class Widget
---@field draw? fun(frame: HudFrame, place: Widget) It is given the widget itself, for its place and its options.
---@field anchor? string A point of the picture, as for `hud.text`; `top_left` by default.
---@field x? number
---@field y? number
---@field order? number Higher ones are drawn later, on top; 0 by default.
---@field when? "play"|"cutscene"|"map"|"always" `play` by default.
---@field visible? boolean
---@field fixed? boolean It stays at its place, even if another is there.
---@field [string] any

-- Clients have no services, so the first copy of this module answers the later ones.
local question = {}
events.emit("std:hud", question)
if question.widgets then return question.widgets end

local widgets = {}
events.on("std:hud", function(asked) asked.widgets = widgets end)

local STATES = { "play", "cutscene", "map", "always" }
local EMPTY = table.freeze({})

local layout = require("./client/layout")
local style = require("./client/style")
-- `listed` is in the order of adding, and `sorted` in that of drawing.
local by_name, changes, listed, sorted = {}, {}, {}, nil
local frame = { heading = 0 }

---@param name any
---@param keys any
local function check(name, keys)
    if type(name) ~= "string" or type(keys) ~= "table" then error("a widget needs a name, and then a table", 3) end
    local function insist(is_right, key, wanted)
        if not is_right then error(("`%s` of widget `%s` must be %s"):format(key, name, wanted), 4) end
    end
    insist(not keys.anchor or layout.ANCHORS[keys.anchor], "anchor", "a point of the picture, such as `top_left`")
    insist(not keys.when or table.find(STATES, keys.when), "when", "one of: " .. table.concat(STATES, ", "))
    insist(not keys.draw or type(keys.draw) == "function", "draw", "a function")
    for _, key in ipairs({ "x", "y", "order" }) do
        insist(keys[key] == nil or type(keys[key]) == "number", key, "a number")
    end
end

---@param target table
---@param keys table
---@return table
local function merge(target, keys)
    for key, value in pairs(keys) do
        target[key] = value
    end
    return target
end

---Adds a widget, in place of any of the same name.
---@param name string
---@param widget Widget
function widgets.add(name, widget)
    check(name, widget)
    if not widget.draw then error("widget `" .. name .. "` needs a function `draw`", 2) end
    local own = { anchor = "top_left", x = 0, y = 0, order = 0, when = "play", visible = true }
    merge(merge(own, widget), changes[name] or EMPTY)
    local serial = by_name[name] and by_name[name].std_box.serial or #listed + 1
    own.name, own.std_box = name, { serial = serial, shift = 0 }
    by_name[name], listed[serial], sorted = own, own, nil
end

---Changes keys of a widget, also of one that a later mod has yet to add.
---@param name string
---@param keys Widget
function widgets.change(name, keys)
    check(name, keys)
    changes[name], sorted = merge(changes[name] or {}, keys), nil
    if by_name[name] then merge(by_name[name], keys) end
end

---Takes a widget off the HUD. `change` with `visible = true` brings it back.
---@param name string
function widgets.remove(name) widgets.change(name, { visible = false }) end

---@param name string
---@return Widget?
function widgets.get(name) return by_name[name] end

---@return Widget[]
local function in_order()
    if sorted then return sorted end
    sorted = table.clone(listed)
    table.sort(sorted, function(a, b)
        if a.order ~= b.order then return a.order < b.order end
        return a.std_box.serial < b.std_box.serial
    end)
    return sorted
end

---Returns the names of the visible widgets, in the order of drawing.
---@return string[]
function widgets.names()
    local names = {}
    for _, widget in ipairs(in_order()) do
        if widget.visible then names[#names + 1] = widget.name end
    end
    return names
end

widgets.icons = require("@std/hud/client/icons").kinds
widgets.colors = style.colors

for _, part in ipairs({ "vitals", "weapon", "tracker", "compass", "story" }) do
    require("@std/hud/client/" .. part)(widgets)
end
local is_map_open = require("@std/hud/client/maps")(widgets)

local function draw()
    local player, forward = game.player, camera.forward
    if not player or game.at_title or player.shared.is_hud_hidden then return end
    frame.dt, frame.player, frame.entity, frame.shared = game.real_dt, player, player.entity, player.shared
    frame.view = frame.shared.view or EMPTY
    frame.position = frame.entity and frame.entity.position or camera.position or vector.zero
    if forward and math.abs(forward.y) < 0.9999 then frame.heading = math.atan2(forward.x, -forward.z) end
    local is_cutscene = frame.shared.cutscene ~= nil or frame.view.shot ~= nil
    frame.state = is_map_open(is_cutscene) and "map" or is_cutscene and "cutscene" or "play"

    local failure
    for _, widget in ipairs(in_order()) do
        if widget.visible and (widget.when == frame.state or widget.when == "always") then
            local ok, message = pcall(widget.draw, frame, widget)
            if not ok then failure = failure or ("widget `%s`: %s"):format(widget.name, tostring(message)) end
        end
    end
    layout.arrange(listed)
    if failure then error(failure, 0) end
end

---Whether two names differ by one letter that is added, dropped, changed or moved.
---@param a string
---@param b string
---@return boolean
local function is_near(a, b)
    for i = 1, #a + 1 do
        for j = 1, #b + 1 do
            if a:sub(1, i - 1) .. a:sub(i + 1) == b:sub(1, j - 1) .. b:sub(j + 1) then return true end
        end
    end
    return false
end

---A change may be meant for a mod that is absent, so only a name that is nearly another counts as a mistake.
local function warn_of_misspellings()
    for name in pairs(changes) do
        for known in pairs(by_name[name] and EMPTY or by_name) do
            if is_near(name, known) then
                log.warn(("there is no widget `%s`; did you mean `%s`?"):format(name, known))
            end
        end
    end
end

events.on("mods_loaded", function()
    warn_of_misspellings()
    -- Registered after every mod's own handlers, so that it draws for the camera of this frame.
    events.on("frame", draw)
end)

return widgets
