-- The icons of markers, and the list of all that compass and maps show.
local style = require("@std/hud/client/style")

local colors = style.colors
local icons = {}

local EMPTY = table.freeze({})
local DIAMOND, DIAMOND_EDGE = { 0, -7, 7, 0, 0, 7, -7, 0 }, { 0, -10, 10, 0, 0, 10, -10, 0 }

---Each kind of marker has a `color`, and `shapes` (polygons within 7 units of the centre), a `letter` or an `image`.
---With `shows_title`, the map shows its title. Mods add kinds through `widgets.icons`.
icons.kinds = {
    shop = { color = "#8fdc7a", letter = "$", shows_title = true },
    medic = { color = "#ff8a80", shapes = { { -2, -6, 2, -6, 2, 6, -2, 6 }, { -6, -2, 6, -2, 6, 2, -6, 2 } } },
    house = { color = "#8fd0ff", shapes = { { 0, -7, 7, 0, -7, 0 }, { -4.5, 0, 4.5, 0, 4.5, 5, -4.5, 5 } } },
    vehicle = {
        color = "#e8e4d8",
        shapes = {
            { -3, -5, 3, -5, 5, -1, -5, -1 },
            { -6, -1, 6, -1, 6, 3, -6, 3 },
            { -5.5, 3, -2.5, 3, -2.5, 5.5, -5.5, 5.5 },
            { 2.5, 3, 5.5, 3, 5.5, 5.5, 2.5, 5.5 },
        },
    },
    boat = { color = "#e8e4d8", shapes = { { -7, 2, 7, 2, 4, 6, -4, 6 }, { -1, -7, 5, 1, -1, 1 } } },
    flag = { color = "#f4f1e8", shapes = { { -4, -6, -2.5, -6, -2.5, 7, -4, 7 }, { -2.5, -6, 6, -2.5, -2.5, 1 } } },
    camp = {
        color = "#ff7a5c",
        shapes = { { 0, -7, 0, 0, -2, 5, -7, 5 }, { 0, -7, 7, 5, 2, 5, 0, 0 } },
        shows_title = true,
    },
    place = { color = "#f4f1e8", shapes = { { -3, -3, 3, -3, 3, 3, -3, 3 } }, shows_title = true },
}

---@param kind string
---@param x number
---@param y number
---@param color? string
function icons.draw(kind, x, y, color)
    if kind == "objective" then
        style.shape(DIAMOND_EDGE, x, y, "#0c1116d0")
        return style.shape(DIAMOND, x, y, color or colors.accent)
    elseif kind == "enemy" or kind == "ally" then
        style.circle(x, y, 5, "#0c1116d0")
        return style.circle(x, y, 3.5, color or (kind == "ally" and colors.ally or colors.danger))
    end
    local icon = icons.kinds[kind] or icons.kinds.place
    color = color or icon.color or colors.text
    style.circle(x, y, 10, "#0c1116d8")
    if icon.letter then style.text(icon.letter, x, y, 15, color, "center") end
    if icon.image then hud.image(icon.image, { x = x - 8, y = y - 8, width = 16, height = 16, color = color }) end
    for _, points in ipairs(icon.shapes or EMPTY) do
        style.shape(points, x, y, color)
    end
end

---Returns where a marker is. An entity that is online is where it is drawn.
---@param mark { position: vector, entity: Entity? }
---@return vector
function icons.position(mark) return mark.entity and mark.entity.alive and mark.entity.position or mark.position end

-- The kinds that are drawn with no entry in `icons.kinds`, and the unknown ones that have been reported.
local excused = { objective = true, enemy = true, ally = true }

---@param marker table
local function check_kind(marker)
    if icons.kinds[marker.kind] or excused[marker.kind] then return end
    excused[marker.kind] = true
    local known = { "objective" }
    for kind in pairs(icons.kinds) do
        known[#known + 1] = kind
    end
    local message =
        "there is no kind of marker `%s`, so it looks like `place`\nhelp: use %s; or add yours to `widgets.icons`"
    log.warn(message:format(marker.kind, table.concat(known, ", ")))
end

---Calls `visit(kind, position, color, title)` for markers, then people, then objectives.
---@param frame HudFrame
---@param visit fun(kind: string, position: vector, color: string?, title: string?)
function icons.each(frame, visit)
    local state, own = frame.shared.hud or EMPTY, frame.entity
    for _, marker in ipairs(state.markers or EMPTY) do
        check_kind(marker)
        visit(marker.kind, icons.position(marker), marker.color, marker.title)
    end
    for _, entity in ipairs(state.contacts or EMPTY) do
        if own and entity.alive and not entity.dead then
            if entity.team and entity.team == own.team then
                visit("ally", entity.position)
            elseif entity.alertness == "alert" then
                visit("enemy", entity.position)
            end
        end
    end
    for _, entity in ipairs(frame.shared.marked or EMPTY) do
        if entity.alive and not entity.dead then visit("enemy", entity.position) end
    end
    for _, objective in ipairs(frame.shared.objectives or EMPTY) do
        for _, mark in ipairs(objective.marks) do
            visit("objective", icons.position(mark), objective.optional and colors.text or nil)
        end
    end
end

return icons
