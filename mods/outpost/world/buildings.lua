-- Buildings, and whatever else stands still. Each class shows the model of its name, with its origin on the ground.

local particles = require("@std/particles")
local solids = require("./solids")
local things = require("../looks/things")
require("@std/fire")

local v = vector.create

---@return Slot
local function lamp(offset, radius, halo)
    local light = { color = "#ffc880", radius = radius, intensity = 1.5, halo = halo, night_only = true }
    return { light = light, offset = offset }
end

---@return table
local function burns(seconds, size) return { burn_time = seconds, fire_size = size, fire_offset = v(0, size.y / 2, 0) } end

-- The keys of each class, and in its list part the slots that it has beside its file.
local BUILDINGS = {
    white_house = {},
    red_house = {},
    tall_house = { { emitter = particles.with(particles.steam, { rate = 3 }), offset = v(1.6, 8, 1.9), far = 150 } },
    safe_home = { { light = { radius = 5, intensity = 0.7 }, offset = v(0, 2.4, 0), far = 40 } },
    shop_stall = { lamp(v(0, 2.2, -0.8), 6) },
    medic_stall = { lamp(v(0, 2.2, -0.8), 6) },
    well = {},
    fish_rack = {},
    rowboat = {},
    jetty = {},
    lighthouse = { lamp(v(0, 26, 0), 30, 22) },
    lamp = { lamp(v(0, 2.9, -0.65), 14, 1.4) },
    signpost = {},
    ruin = {},
    campfire = {
        { emitter = particles.fire, offset = v(0, 0.2, 0), far = 160 },
        { emitter = particles.smoke, offset = v(0, 1.2, 0), far = 260 },
        {
            light = { color = "#ff9c48", radius = 13, intensity = 1.6, flicker = 0.3, night_only = true },
            offset = v(0, 1, 0),
        },
    },
    hut = burns(45, v(6.5, 4, 9)),
    tent = burns(16, v(4.2, 2.6, 5.2)),
    log_pile = burns(40, v(3.4, 1.3, 1.4)),
    palisade = {},
    gate = {},
    watchtower = { lamp(v(0, 6.8, 0), 9, 1.6) },
    sandbags = {},
    nest = {},
    fuel_tank = {},
    radio_mast = { { light = { color = "#ff4030", radius = 4, halo = 3, night_only = true }, offset = v(0, 24.5, 0) } },
    container = {},
    block = {},
    wall = {},
}

for name, keys in pairs(BUILDINGS) do
    world.class(name, {
        components = keys.burn_time and { "flammable" },
        body = solids(name),
        model = { parts = { { name = "hull", file = "models/" .. name .. ".glb" }, unpack(keys) } },
        burn_time = keys.burn_time,
        fire_size = keys.fire_size,
        fire_offset = keys.fire_offset,
    })
end

world.class("banner", { model = things.flag("#b8382c", 6) })
world.class("red_banner", { model = things.flag("#d8402c", 7) })
world.class("blue_banner", { model = things.flag("#3878d8", 7) })
