-- Spawns the valley, and stands things on it.

local terrain = require("./terrain")

local plan = assert(data.get("outpost_terrain"))

---Stands an entity on the ground.
---@param placement table `class`, `x`, `z`, and optionally `y` above the ground and `yaw`. Other keys become fields.
---@return Entity
local function place(placement)
    local fields = {}
    for key, value in pairs(placement) do
        fields[key] = value
    end
    fields.class, fields.x, fields.y, fields.z, fields.yaw = nil, nil, nil, nil, nil
    fields.position = terrain.ground(placement.x, placement.z, placement.y)
    fields.rotation = vector.create(0, placement.yaw or 0, 0)
    local entity = world.spawn(placement.class, fields)
    entity:teleport(entity.position + vector.create(0, entity.lift or 0, 0))
    return entity
end

---@param class string
---@param count integer
local function scatter(class, count)
    local reach = plan.size * 0.37
    -- The tries are counted, so that a level with no room left still starts.
    for _ = 1, count * 20 do
        local x, z = (math.random() * 2 - 1) * reach, (math.random() * 2 - 1) * reach
        if terrain.is_wild(x, z) then
            place({ class = class, x = x, z = z, yaw = math.random() * 2 * math.pi })
            count = count - 1
            if count == 0 then return end
        end
    end
end

local populate = { place = place }

---Spawns the terrain, with its trees and rocks.
function populate.valley()
    world.spawn("terrain")
    for _, group in ipairs(plan.scatter) do
        scatter(group.class, group.count)
    end
end

---Spawns the outpost, with its props and guards.
function populate.outpost() world.load_level("levels/outpost.toml") end

---Gives a player a hero, at the start.
---@param player Player
---@return Entity
function populate.hero(player)
    local start = assert(data.get("outpost_layout")).start
    local hero = place({ class = "hero", x = start.x, z = start.z, yaw = start.yaw, player = player })
    player:possess(hero)
    return hero
end

return populate
