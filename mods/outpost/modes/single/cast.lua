-- Puts people and things on the island, which the level has only the scenery of.

require("@std/ai")
require("@std/hud")
local cover = require("../../world/cover")
local fire = require("@std/fire")
local looks = require("../../looks/people")
local island = require("../../world/places").island

local v = vector.create
local at = island.at
local UP = v(0, 1, 0)

local cast = {}

---Spawns a class at a named place, so high above the ground.
---@param class string
---@param name string
---@param height number
---@param fields? table
---@return Entity
function cast.put(class, name, height, fields)
    local all = fields or {}
    all.position, all.rotation = at[name].position + UP * height, at[name].rotation
    return world.spawn(class, all)
end

---Spawns the squad of the section `outpost_garrison_NAME`, and returns its members.
---@param name string
---@return Entity[]
function cast.garrison(name)
    local members = {}
    for place, class in pairs(assert(data.get("outpost_garrison_" .. name))) do
        table.insert(members, cast.put(class, place, 1, { squad = name }))
    end
    return members
end

---Sets out the camp's barrels, and the straw by which a fire gets from the gap in the fence to the fuel tanks.
function cast.tinder()
    for step = 1, 3 do
        world.spawn("dry_grass", { position = at.camp_gap.position + v(step * 4.8, 0, 1.5) })
    end
    for index = 1, 4 do
        cast.put("barrel", "camp_barrel_" .. index, 0.5)
    end
end

---Spawns the camp's garrison, patrols, barrels and guns, and returns the raiders.
---@return Entity[]
function cast.camp()
    local raiders = cast.garrison("camp")
    for _, route in ipairs({ island.roads.camp_patrol, island.roads.camp_perimeter }) do
        table.insert(raiders, world.spawn("soldier", { position = route[1] + UP, route = route, squad = "camp" }))
    end
    cast.tinder()
    cast.put("gun_post", "camp_gun", 0, { name = "south gun" })
    local east = at.camp_east_gate
    world.spawn("gun_post", { name = "east gun", position = east.position + v(-13, -0.2, 4), rotation = east.rotation })
    return raiders
end

function cast.village()
    cast.put("safe_house", "safe_house", 0.3)
    cast.put("medic_station", "medic", 0.5, { use_sound = "outpost/sounds/pickup.wav" })
    cast.put("doctor", "medic_keeper", 0.9)
    cast.put("trader", "shop_keeper", 0.9, { title = "outpost-village-shop" })
    for index = 1, 4 do
        cast.put("villager", "villager_" .. index, 1, { model = looks.villager(index) })
    end
end

---Spawns the map, and the names on it.
function cast.map()
    world.spawn("map", { image = "images/map.png", size = v(2560, 0, 2048), title = "outpost-island" })
    for name, marker in pairs(assert(data.get("outpost_landmarks"))) do
        cast.put("place", name, 0, { marker = marker, title = "outpost-place-" .. name, marker_known = name == "camp" })
    end
end

---Has fire keep to what grows on a level's ground.
---@param level string
function cast.fuel(level)
    fire.set_fuel(function(point) return cover.fuel(level, point) end)
end

return cast
