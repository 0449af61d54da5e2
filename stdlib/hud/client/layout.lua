-- Where widgets go. Each tells its size as it draws, and from the next frame on keeps clear of those added before it.

---@class WidgetBox
---@field serial integer Counts the widgets as they are added.
---@field shift number How far down it has been moved.
---@field frame? integer When it last told its size.
---@field left? number
---@field top? number Before the shift.
---@field width? number
---@field height? number

local layout = {}

local GAP = 6

-- How far across and down the picture each anchor is.
layout.ANCHORS = {
    top_left = { 0, 0 },
    top = { 0.5, 0 },
    top_right = { 1, 0 },
    left = { 0, 0.5 },
    center = { 0.5, 0.5 },
    right = { 1, 0.5 },
    bottom_left = { 0, 1 },
    bottom = { 0.5, 1 },
    bottom_right = { 1, 1 },
}

---Returns the top left corner of a box of that size, at a widget's place.
---@param place Widget
---@param width number
---@param height number
---@return number, number
function layout.corner(place, width, height)
    local share, box = layout.ANCHORS[place.anchor or "top_left"], place.std_box
    local left = (hud.width - width) * share[1] + (place.x or 0)
    local top = (hud.height - height) * share[2] + (place.y or 0)
    if box and width > 0 and height > 0 then
        box.frame, box.left, box.top, box.width, box.height = game.frame_count, left, top, width, height
    end
    return left, top + (box and box.shift or 0)
end

---Returns how far a box must go down or up to be clear of the others; `math.huge` if it would leave the picture.
---@param box WidgetBox
---@param others WidgetBox[]
---@param is_down boolean
---@return number
local function clearance(box, others, is_down)
    local top = box.top
    for _ = 0, #others do
        local from = top
        for _, other in ipairs(others) do
            local its_top = other.top + other.shift
            local is_beside = box.left >= other.left + other.width or other.left >= box.left + box.width
            if not is_beside and top < its_top + other.height and its_top < top + box.height then
                top = is_down and its_top + other.height + GAP or its_top - GAP - box.height
            end
        end
        if top == from then break end
    end
    return top >= 0 and top + box.height <= hud.height and top - box.top or math.huge
end

---Finds room for the widgets that were drawn in this frame.
---@param widgets Widget[] In the order in which they were added.
function layout.arrange(widgets)
    local placed = {}
    for _, widget in ipairs(widgets) do
        local box = widget.std_box
        if box.frame == game.frame_count then
            local down, up = clearance(box, placed, true), clearance(box, placed, false)
            local shift = math.abs(up) < down and up or down
            box.shift = not widget.fixed and shift < math.huge and shift or 0
            placed[#placed + 1] = box
        end
    end
end

return layout
