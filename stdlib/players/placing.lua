-- Putting characters on the ground, in a tagged area.

local placing = {}

local ZERO, UP = vector.create(0, 0, 0), vector.create(0, 1, 0)
-- Metres above a place from which the ground is sought: first under any roof, then from the sky.
local HEADROOM, SKY = 1.5, 2000
local TRIES = 12
local WHOLE_WORLD = 1e7

---@param point vector
---@return boolean
local function is_loading(point)
    local x, z = sectors.at(point)
    local state = x and z and sectors.state(x, z)
    return state == "unloaded" or state == "loading"
end

---Where an entity's centre is when it stands under or over a point.
---@param entity Entity
---@param point vector
---@return vector?
local function footing(entity, point)
    local ignored = { entity }
    for _, other in ipairs(world.near(point, 4)) do
        if other.intent and #ignored < 16 then ignored[#ignored + 1] = other end
    end
    local filter = { ignore = ignored }
    local hit = physics.raycast(point + UP * HEADROOM, -UP, SKY, filter)
    local above = physics.raycast(point + UP * SKY, -UP, SKY, filter)
    -- A point that is buried finds nothing under it, or the underside of the ground.
    if not hit or hit.normal.y < 0.1 then hit = above end
    return hit and hit.point + UP * ((entity.half_height or 0.9) + 0.02 + (1 - hit.normal.y) * 0.6)
end

---@param entity Entity
---@param center vector
---@param radius number
local function settle(entity, center, radius)
    local solid, first = { shape = "capsule", radius = entity.radius or 0.35, height = entity.height or 1.8 }, nil
    for try = 1, TRIES do
        -- The later tries spread, so that a crowd finds room around a single point.
        local angle, reach = math.random() * 2 * math.pi, math.sqrt(math.random()) * radius + (try - 1) * 0.2
        local spot = footing(entity, center + vector.create(math.cos(angle), 0, math.sin(angle)) * reach)
        first = first or spot
        if spot and #physics.overlap(solid, spot, { ignore = entity }) == 0 then return entity:teleport(spot) end
    end
    entity:teleport(first or center)
end

---@param entity Entity
---@param center vector
---@param radius number
local function await_ground(entity, center, radius)
    if is_loading(center) then
        entity.placing = entity:after(1 / 60, await_ground, entity, center, radius)
        return
    end
    entity.placing = nil
    settle(entity, center, radius)
    if entity.lock then entity:lock("placing", false) end
end

---Returns one of the entities that have a tag, or `nil`.
---@param tag string
---@return Entity?
function placing.area(tag)
    local areas = world.near(ZERO, WHOLE_WORLD, { tag = tag })
    return areas[#areas > 1 and math.random(#areas) or 1]
end

---The same, but it is an error if none has it.
---@param tag string
---@return Entity
function placing.need_area(tag)
    local message = 'no entity has the tag `%s`\nhelp: give one in the level tags = ["%s"]'
    return placing.area(tag) or error(message:format(tag, tag), 3)
end

---Puts an entity on the ground, at a position, in an area, or in one of the areas that have a tag.
---@param entity Entity
---@param where vector|Entity|string
function placing.place(entity, where)
    local area = type(where) == "string" and placing.need_area(where) or where ---@type any
    local is_point = type(area) == "vector"
    local center, radius = is_point and area or area.position, not is_point and area.radius or 0
    if entity.vehicle then entity.vehicle:send("leave", entity, true) end
    if not is_point and entity.face then entity:face(area.rotation.y) end
    if entity.placing then entity.placing:cancel() end
    entity.velocity = ZERO
    if is_loading(center) then
        entity:teleport(center)
        if entity.lock then entity:lock("placing", true) end
    end
    await_ground(entity, center, radius)
end

return placing
