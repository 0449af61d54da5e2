-- Returns the static body that tools/make_island.py fitted to a model, or `nil` if it has none.

local v = vector.create
local boxes = data.load("models/solids.toml").solids

---@param name string
---@return Body?
return function(name)
    if not boxes[name] then return nil end
    local parts = {}
    for index, box in ipairs(boxes[name]) do
        local size, offset, rotation = v(unpack(box, 1, 3)), v(unpack(box, 4, 6)), v(unpack(box, 7, 9))
        parts[index] = { size = size, offset = offset, rotation = rotation }
    end
    return { parts = parts }
end
