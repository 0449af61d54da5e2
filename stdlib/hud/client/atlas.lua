-- Pictures of the ground, north up: the level's image, or else what a camera sees from above.

---@class Sheet
---@field path string
---@field center vector
---@field size vector Metres across X and Z.
---@field width number In pixels.
---@field height number

local atlas = {}

local DOWN, FOV = vector.create(-math.pi / 2, 0, 0), 0.7
local NEVER = 1e6
local sizes, photos = {}, {}

---Reads the size in pixels from the header of a PNG or JPEG file.
---@param bytes string
---@return number?, number?
local function measure(bytes)
    if bytes:sub(2, 4) == "PNG" and #bytes >= 24 then
        local width, height = string.unpack(">I4I4", bytes, 17)
        return width, height
    end
    local at = 3
    while bytes:sub(1, 2) == "\255\216" and at + 8 <= #bytes do
        local kind, length, height, width = string.unpack(">xBI2xI2I2", bytes, at)
        if kind >= 0xc0 and kind <= 0xc2 then return width, height end
        at = at + 2 + length
    end
    return nil, nil
end

---Returns the level's image, if it has one that can be read.
---@param map? table
---@return Sheet?
function atlas.image(map)
    if not (map and map.image) then return nil end
    if not sizes[map.image] then
        sizes[map.image] = { measure(vfs.read(map.image) or "") }
        if not sizes[map.image][1] then log.warn("the map `" .. map.image .. "` is no PNG or JPEG image") end
    end
    local width, height = sizes[map.image][1], sizes[map.image][2]
    return width and { path = map.image, center = map.center, size = map.size, width = width, height = height } or nil
end

---Returns a picture from above. Drawing one is dear, so it is kept until the centre strays or it is `seconds` old.
---@param name string
---@param center vector
---@param span number Metres across.
---@param pixels integer
---@param seconds number
---@return Sheet
function atlas.photo(name, center, span, pixels, seconds)
    local photo = photos[name]
    local is_stale = not photo
        or photo.frame < game.frame_count - 1
        or photo.size.x ~= span
        or game.time - photo.time > seconds
        or vector.magnitude(photo.center - center) > span / 8
    if is_stale then
        local altitude = span / 2 / math.tan(FOV / 2)
        photo = { center = center, size = vector.create(span, 0, span), width = pixels, height = pixels }
        photo.view = { position = center + vector.create(0, altitude, 0), rotation = DOWN, fov = FOV }
        photo.view.extra_sight, photo.time, photos[name] = altitude * 6, game.time, photo
    end
    photo.frame = game.frame_count
    photo.path = camera.render(name, photo.view, { width = pixels, interval = not is_stale and NEVER or nil })
    return photo
end

---Returns the `part` of a sheet that shows a rectangle of the ground, from its north-west corner.
---@param sheet Sheet
---@param x number
---@param z number
---@param width number
---@param depth number
---@return number[]
function atlas.part(sheet, x, z, width, depth)
    local across, down = sheet.width / sheet.size.x, sheet.height / sheet.size.z
    local left, top = (x - sheet.center.x) * across + sheet.width / 2, (z - sheet.center.z) * down + sheet.height / 2
    return { math.max(0, left), math.max(0, top), width * across, depth * down }
end

---Whether a sheet shows all within so many metres of a point, along X and Z.
---@param sheet Sheet
---@param center vector
---@param reach number
---@return boolean
function atlas.covers(sheet, center, reach)
    local offset = center - sheet.center
    return math.abs(offset.x) + reach <= sheet.size.x / 2 and math.abs(offset.z) + reach <= sheet.size.z / 2
end

return atlas
