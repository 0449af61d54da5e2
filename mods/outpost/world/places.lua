-- The named places and roads of the levels, for either realm: `places.island.at.camp.position`.

---@class Place
---@field position vector # On the ground, a floor or the water.
---@field yaw number
---@field rotation vector
---@field radius number

---@param level string
---@return { at: table<string, Place>, roads: table<string, vector[]> }
local function read(level)
    local file, at, roads = assert(data.load("world/" .. level .. "_places.toml")), {}, {}
    for name, place in pairs(file.places) do
        local position, rotation = vector.create(unpack(place.position)), vector.create(0, place.yaw, 0)
        at[name] = { position = position, yaw = place.yaw, rotation = rotation, radius = place.radius }
    end
    for name, points in pairs(file.roads) do
        roads[name] = {}
        for index, point in ipairs(points) do
            roads[name][index] = vector.create(unpack(point))
        end
    end
    return { at = at, roads = roads }
end

return { island = read("island"), arena = read("arena") }
