-- What tells the player what to do: chapters, the radio, arrows on the road and keys. client/campaign.lua shows them.

local objectives = require("@std/objectives")
local sequences = require("@std/sequences")

local guide = {}

---@param name string A key of the section `outpost_hours`.
function guide.chapter(name)
    mod.shared.chapter = name
    sequences.banner("outpost-chapter-" .. name)
    events.emit("outpost:chapter", name)
end

---Has Mara say some lines on the radio, in place of any that she has yet to. It does not wait.
---@param ... string
function guide.radio(...)
    local lines = { ... }
    task.start("radio", function()
        for _, line in ipairs(lines) do
            sequences.say("outpost-mara", "outpost-say-" .. line, { seconds = 6 })
        end
    end)
end

---Adds an objective, whose text is named for it.
---@param id string
---@param options ObjectiveOptions
---@return Objective
function guide.objective(id, options)
    options.text = "outpost-goal-" .. id
    return objectives.add(id, options)
end

---Returns the index of a road's point that is nearest to a position.
---@param road vector[]
---@param position vector
---@return integer
function guide.nearest(road, position)
    local best = 1
    for index, point in ipairs(road) do
        if vector.magnitude(point - position) < vector.magnitude(road[best] - position) then best = index end
    end
    return best
end

---Returns the points of a road between two positions, in that order.
---@param road vector[]
---@param from vector
---@param to vector
---@return vector[]
function guide.stretch(road, from, to)
    local first, last, points = guide.nearest(road, from), guide.nearest(road, to), {}
    for index = first, last, last < first and -1 or 1 do
        table.insert(points, road[index])
    end
    return points
end

---Lays arrows along some stretches of road, in place of any others.
---@param ... vector[]
function guide.route(...)
    local route = {}
    for _, points in ipairs({ ... }) do
        table.move(points, 1, #points, #route + 1, route)
    end
    mod.shared.route = route[1] and route or nil
end

return guide
