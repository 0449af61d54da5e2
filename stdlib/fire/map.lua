-- What all fires share: which cells burn or have burnt, how many fires there are, and their scorch marks. It is on one
-- entity, so that a change of mode clears it.

local common = require("@std/common")
local settings = require("./settings")

local map = {
    ---Seconds between two turns of a fire, on average. It does harm in every other.
    TURN = 0.25,
}

local MOST_SCORCHES = 160

local shared = common.table("fire")

---Returns the map, if there has been a fire in this mode.
---@return Entity?
function map.find() return shared.map and shared.map.alive and shared.map or nil end

---@return Entity
function map.get()
    shared.map = map.find() or world.spawn("std_fire_map")
    return shared.map
end

---Returns the seconds until a fire's next turn. They vary, so that fires do not all wake in one tick.
---@return number
function map.next_turn() return map.TURN * (0.8 + math.random() * 0.4) end

---Numbers the square of a grid that a point is in.
---@param point vector
---@param cells integer The side of a square, in cells.
---@return number
function map.square(point, cells)
    local side = settings.cell * cells
    return math.floor(point.x / side) * 2 ^ 25 + math.floor(point.z / side)
end

---@param kind "cells"|"things"
---@return boolean
function map.has_room(kind)
    local fires = map.get()
    if fires.counts[kind] < settings["max_" .. kind] then return true end
    if not fires.was_full then log.info(("fire waits to spread: `max_%s` of `std_fire` are burning"):format(kind)) end
    fires.was_full = true
    return false
end

---@param point vector
---@return boolean
function map.is_under_water(point) return (physics.water_level(point) or -math.huge) > point.y end

---@param scorch table
local function show_scorch(scorch)
    local left = scorch.ends - game.time
    if left <= 0 then return end
    local options = { size = scorch.size, depth = 2, color = "#1c1714d0", pattern = "soft" }
    options.duration, options.fade = left, math.min(left, 30)
    effects.decal(scorch.point, scorch.normal, options)
end

---Leaves a black mark on the ground. Effects are not saved, so it is noted, to be shown again after a load.
---@param point vector
---@param normal vector
---@param size number
function map.scorch(point, normal, size)
    local scorches = map.get().scorches
    if #scorches >= MOST_SCORCHES then table.remove(scorches, 1) end
    table.insert(scorches, { point = point, normal = normal, size = size, ends = game.time + settings.regrow_time })
    show_scorch(scorches[#scorches])
end

---@param fires Entity
---@param kind string
---@param change integer
function map.tally(fires, kind, change) fires.counts[kind] = fires.counts[kind] + change end

world.class("std_fire_map", {
    properties = {
        counts = { cells = 0, things = 0, lights = 0, glares = 0 },
        flames = {},
        lights = {},
        scorches = {},
        -- When each cell can burn again, and each block of cells be scorched again or warned of.
        spent = {},
        marked = {},
        warned = {},
    },
    on_spawn = function(self) self:every(30, self.forget, self) end,
    forget = function(self)
        for _, times in ipairs({ self.spent, self.marked, self.warned }) do
            for key, time in pairs(times) do
                if time <= game.time then times[key] = nil end
            end
        end
    end,
})

if common.is_first("fire/map") then
    events.on("load_state", function()
        local fires = map.find()
        local scorches = fires and fires.scorches or {}
        -- A reload comes here too, and has kept its effects.
        if scorches[1] then effects.clear() end
        for _, scorch in ipairs(scorches) do
            show_scorch(scorch)
        end
    end)
end

return map
