-- The weapon in a figure's hand, and the clips of its arms. A model that lacks the slot or a clip does without.

local POSE = { layer = "arms", mask = "torso", loop = true }

local figure = { LAYER = "arms_action" }

---@param e Entity
---@param clip string
---@return number? seconds
local function length_of(e, clip)
    local ok, seconds = pcall(e.clip_length, e, clip)
    return ok and seconds or nil
end

---Puts a model in the slot `weapon`, or with none empties it.
---@param e Entity
---@param model table?
---@param parent? string
function figure.put(e, model, parent)
    parent = parent or "weapon"
    if not e:get_slot(parent) then return end
    if e:get_slot("held") then e:remove_slot("held") end
    if not model then return end
    e:set_slot("held", { parent = parent })
    for index, part in ipairs(model.parts) do
        local slot = table.clone(part)
        slot.name, slot.parent = nil, part.parent and "held_" .. part.parent or "held"
        e:set_slot("held_" .. (part.name or index), slot)
    end
end

---Holds the arms in a looping clip, or with none lets them swing.
---@param e Entity
---@param clip string?
function figure.pose(e, clip)
    if clip and length_of(e, clip) then return e:play(clip, POSE) end
    if e:playing(POSE.layer) then e:stop(POSE.layer) end
end

---Plays a clip over the pose, stretched to `seconds` if given, and tells the player's view. Returns whether it has it.
---@param e Entity
---@param clip string
---@param seconds? number
---@return boolean
function figure.act(e, clip, seconds)
    if e.player then e.player:send("std:weapon_motion", clip, seconds) end
    local length = length_of(e, clip)
    if not length then return false end
    local speed = seconds and math.min(100, length / math.max(seconds, 0.01)) or 1
    e:play(clip, { layer = figure.LAYER, mask = "torso", speed = speed, fade = 0.06 })
    return true
end

---Ends what `act` began.
---@param e Entity
function figure.rest(e)
    if e.player then e.player:send("std:weapon_motion", "rest") end
    if e:playing(figure.LAYER) then e:stop(figure.LAYER) end
end

return figure
