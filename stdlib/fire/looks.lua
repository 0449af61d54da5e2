-- What fire looks and sounds like.

local particles = require("@std/particles")
local settings = require("./settings")

local looks = {}

local v = vector.create

---Tongues of flame over a box, and their sparks. `size` is the height of one, and `count` how many there are at a time.
---@param area vector
---@param size number
---@param count number
---@return Emitter[]
local function flames(area, size, count)
    local layers, life = {}, 0.6 + size * 0.1
    for index, share in ipairs({ 1, 0.85 }) do
        layers[index] = {
            rate = count / life * 0.6,
            life = life,
            variation = 0.3,
            area = area,
            velocity = v(0, size * 0.45, 0),
            spread = 0.15,
            gravity = -size * 0.4,
            wind = 0.2,
            turbulence = size * 0.1,
            size = { size * share * 0.8, size * share * 1.1, size * share * 1.15, size * share * 0.9 },
            color = { "#ffffff00", "#fffffff0", "#fff0e0f0", "#ffc8a0b0", "#ff704000" },
            texture = ("@std/fire/flame_%d.png"):format(index),
            glow = true,
        }
    end
    layers[3] = {
        rate = count * 0.25,
        life = 2.4,
        variation = 0.6,
        area = area,
        velocity = v(0, 2 + size, 0),
        spread = 0.5,
        drag = 0.4,
        wind = 0.7,
        turbulence = 0.9,
        size = 0.08,
        color = { "#fff0b0", "#ffa030", "#ff501000" },
        glow = true,
    }
    return layers
end

---@param size number
---@param area vector
---@return Emitter
local function smoke(size, area)
    return {
        rate = 1.8,
        life = 5.5,
        area = area,
        velocity = v(0, 1.6 + size * 0.5, 0),
        spread = 0.15,
        drag = 0.12,
        wind = 0.55,
        turbulence = 0.7,
        spin = 0.4,
        size = { size * 1.6, size * 2.4, size * 3, size * 3.4 },
        color = { "#2a242000", "#302c28b0", "#46423e88", "#605c5848", "#7c787400" },
        pattern = "puff",
    }
end

---Adds a light and a sound to some slots.
---@param parts Slot[]
---@param radius number
---@param height number
local function add_glare(parts, radius, height)
    local light = { color = "#ff8c38", radius = radius, intensity = 1.1, flicker = 0.35 }
    table.insert(parts, { name = "light", light = light, offset = v(0, height, 0) })
    if settings.sound ~= "" then table.insert(parts, { sound = { file = settings.sound, range = radius * 3 } }) end
end

---The model of a burning cell of ground. A bright one lights its neighbours, and smokes for them.
---@param is_bright boolean
---@return Model
function looks.ground(is_bright)
    local area = v(settings.cell, 0, settings.cell) * 1.1
    local embers = flames(area, 0.6, 3)
    embers[2] = {
        rate = 5,
        life = 1.6,
        area = area,
        velocity = v(0, 0.05, 0),
        size = 0.16,
        color = { "#ff601000", "#ff8c28", "#e0400c", "#80180000" },
        glow = true,
    }
    ---@type Slot[]
    local parts = {
        { name = "flames", emitter = flames(area * 0.8, 2, 5), offset = v(0, 0.45, 0) },
        { name = "embers", emitter = embers, offset = v(0, 0.12, 0), visible = false, far = 90 },
    }
    if is_bright then
        table.insert(parts, { emitter = smoke(1.3, area), offset = v(0, 1.5, 0) })
        add_glare(parts, 13, 2)
    end
    return { parts = parts }
end

---The model of the fire on a box of some size.
---@param size vector
---@param is_bright boolean
---@return Model
function looks.blaze(size, is_bright)
    local bulk = (size.x * size.y * size.z) ^ (1 / 3)
    local tongue = math.clamp(0.6 + bulk * 0.65, 0.8, 4)
    local function over(area, offset, least)
        local extent = math.max(area.x * area.z, area.y * (area.x + area.z))
        local count = math.clamp(extent / (tongue * tongue) * 5, least, 14)
        return { emitter = flames(area, tongue, count), offset = offset }
    end
    ---@type Slot[]
    local parts = { over(size * v(0.8, 0, 0.8), v(0, size.y * 0.5 + tongue * 0.2, 0), 9) }
    -- A solid thing would hide flames that were born inside it, so they are born just off its sides.
    for _, side in ipairs({ v(1, 0, 0), v(-1, 0, 0), v(0, 0, 1), v(0, 0, -1) }) do
        local area = size * (v(0.9, 0.7, 0.9) - vector.abs(side) * 0.9)
        table.insert(parts, over(area, side * (size * 0.56 + vector.one * 0.2), 4))
    end
    if is_bright or bulk < 1.5 then
        table.insert(
            parts,
            { emitter = smoke(tongue * 0.6, size * v(0.3, 0, 0.3)), offset = v(0, size.y / 2 + tongue / 2, 0) }
        )
    end
    if is_bright then add_glare(parts, math.min(6 + bulk * 3, 18), size.y * 0.5 + 1) end
    return { parts = parts }
end

---Ends a flame or a blaze in a puff of steam.
---@param fire Entity
function looks.douse(fire)
    effects.burst(particles.steam, fire.position, { scale = 1.5 })
    fire:destroy()
end

---The model of what a thing leaves when it has burnt away.
---@param size vector
---@return Model
function looks.ash(size)
    local radius = math.max(size.x, size.z, 0.2) / 2
    return { shape = "cone", radius = radius, height = radius * 0.3, offset = v(0, radius * 0.1, 0), color = "#24211f" }
end

return looks
