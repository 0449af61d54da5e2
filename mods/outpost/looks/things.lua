-- The models of vehicles, flags and loose things.

local v = vector.create

local things = {}

---Fits the `car` of `@std/vehicles`.
---@return Model
function things.jeep()
    local parts = { { name = "hull", file = "models/jeep.glb" } }
    for name, corner in pairs({ fl = v(-1, 1, -1), fr = v(1, 1, -1), rl = v(-1, 1, 1), rr = v(1, 1, 1) }) do
        table.insert(
            parts,
            { name = "wheel_" .. name, file = "models/wheel.glb", offset = corner * v(0.92, -0.45, 1.35) }
        )
    end
    return { parts = parts }
end

---Fits the `boat` of `@std/vehicles`.
---@return Model
function things.boat() return { parts = { { name = "hull", file = "models/boat.glb" } } } end

---A flag whose foot is at the origin. Its slot `cloth` has the colour.
---@param color string
---@param height? number
---@return Model
function things.flag(color, height)
    local tall = height or 2.6
    local pole =
        { shape = "cylinder", radius = 0.012 * tall, height = tall, offset = v(0, tall / 2, 0), color = "#d8d2c2" }
    local cloth =
        { name = "cloth", file = "models/flag.glb", color = color, offset = v(0, tall, 0), scale = tall ^ 0.7 / 2 }
    return { sway = 0.06, parts = { pole, cloth } }
end

---It is 0.95 m high, and centred.
---@param color? string # Red, for one that blows up, by default.
---@return Model
function things.barrel(color)
    return { name = "hull", file = "models/barrel.glb", color = color or "#d0402c", far = 200 }
end

---A metre each way and centred, of six boards.
---@return Model
function things.crate()
    local parts = {}
    for _, side in ipairs({ -1, 1 }) do
        table.insert(parts, { color = "#7c5a38", size = v(1, 0.12, 1), offset = v(0, side * 0.44, 0) })
        table.insert(parts, { color = "#b88e58", size = v(0.1, 0.76, 0.94), offset = v(side * 0.42, 0, 0) })
        table.insert(parts, { color = "#c49c64", size = v(0.74, 0.76, 0.1), offset = v(0, 0, side * 0.4) })
    end
    return { parts = parts }
end

return things
