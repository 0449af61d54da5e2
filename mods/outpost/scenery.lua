-- Things that never move. A class's `lift` is the height of its centre above the ground.

local particles = require("@std/particles")
local shapes = require("./shapes")
local box, sphere, cylinder, cone = shapes.box, shapes.sphere, shapes.cylinder, shapes.cone
local glowing, turned, swaying, lamp = shapes.glowing, shapes.turned, shapes.swaying, shapes.lamp

local BARK, ROCK, CONCRETE, STEEL, RUST = "#5c4330", "#8a8884", "#b9b4a8", "#474e58", "#b5482f"

---@param name string
---@param lift number
---@param size vector? Of its solid box; without one, it can be walked through.
---@param parts Slot[]
local function scenery(name, lift, size, parts)
    world.class(name, { lift = lift, body = size and { size = size }, model = { parts = parts } })
end

---@param name string
---@param scale number
---@param green string
local function pine(name, scale, green)
    scenery(name, 2, vector.create(0.5, 5, 0.5), {
        cylinder(BARK, 0.25 * scale, 4, 0, -0.7, 0),
        swaying(cone(green, 2.1 * scale, 3.2 * scale, 0, 3.2 * scale - 2, 0)),
        swaying(cone(green, 1.6 * scale, 2.8 * scale, 0, 4.7 * scale - 2, 0)),
        swaying(cone(green, 1.05 * scale, 2.4 * scale, 0, 6.1 * scale - 2, 0)),
    })
end

pine("pine", 1, "#35663f")
pine("tall_pine", 1.45, "#2a5640")

scenery("birch", 2, vector.create(0.4, 5, 0.4), {
    cylinder("#ddd6c6", 0.18, 5, 0, 0, 0),
    swaying(sphere("#d6a036", 1.5, 0, 2.7, 0)),
    swaying(sphere("#c8862e", 1.1, 1, 1.7, 0.3)),
    swaying(sphere("#deb548", 1, -0.9, 1.9, -0.4)),
})

---@param name string
---@param size number
local function rock(name, size)
    scenery(name, 0.2 * size, vector.create(1.3, 1, 1.2) * size, {
        turned(box(ROCK, 1.3 * size, size, 1.1 * size, 0, 0, 0), 0.25, 0, 0.2),
        turned(box("#7b7a78", size, size, size, 0.2 * size, -0.05 * size, 0.1 * size), 0.6, 0.8, -0.3),
    })
end

rock("rock", 1)
rock("boulder", 2.4)

scenery("wall", 1.3, vector.create(12, 2.6, 0.8), {
    box(CONCRETE, 12, 2.6, 0.7, 0, 0, 0),
    box(STEEL, 12, 0.2, 0.9, 0, 1.35, 0),
    box(RUST, 12, 0.25, 0.76, 0, 0.7, 0),
    box("#9d998f", 0.6, 2.6, 1.1, -2, 0, 0),
    box("#9d998f", 0.6, 2.6, 1.1, 2, 0, 0),
})

scenery("gate", 0, nil, {
    box(STEEL, 0.7, 5, 1.1, -4.3, 2.5, 0),
    box(STEEL, 0.7, 5, 1.1, 4.3, 2.5, 0),
    box(RUST, 10, 0.7, 1.2, 0, 5, 0),
    glowing(box("#ffe9a8", 5, 0.12, 0.5, 0, 4.6, 0)),
    lamp("#ffe9a8", 11, 0, 4.2, 0),
})

scenery("tower", 3, vector.create(3, 6, 3), {
    box(CONCRETE, 3, 6, 3, 0, 0, 0),
    box(STEEL, 4, 1, 4, 0, 3.2, 0),
    glowing(box("#ffd98a", 3.1, 0.8, 3.1, 0, 4.1, 0)),
    box(STEEL, 0.9, 0.8, 3.3, 0, 4.1, 0),
    box(STEEL, 3.3, 0.8, 0.9, 0, 4.1, 0),
    cone(RUST, 3.1, 1.9, 0, 5.4, 0),
})

scenery("hut", 1.5, vector.create(7, 3, 5), {
    box("#6f8068", 7, 3, 5, 0, 0, 0),
    turned(box(RUST, 7.6, 0.2, 3.1, 0, 1.95, 1.4), 0.4, 0, 0),
    turned(box(RUST, 7.6, 0.2, 3.1, 0, 1.95, -1.4), -0.4, 0, 0),
    box(STEEL, 1.2, 2.2, 0.1, 0, -0.4, 2.5),
    glowing(box("#ffd98a", 1.2, 0.7, 0.1, -2.1, 0.3, 2.5)),
    glowing(box("#ffd98a", 1.2, 0.7, 0.1, 2.1, 0.3, 2.5)),
    lamp("#ffd98a", 7, 0, 1, 3.2),
})

scenery("barrier", 0.6, vector.create(3.4, 1.2, 0.6), {
    box(CONCRETE, 3.4, 1.2, 0.45, 0, 0, 0),
    box("#9d998f", 3.5, 0.35, 0.8, 0, -0.43, 0),
    box("#e0b030", 3.44, 0.18, 0.5, 0, 0.3, 0),
})

scenery("mast", 4, vector.create(1, 8, 1), {
    cylinder("#77787a", 2.2, 0.1, 0, -3.97, 0),
    box(STEEL, 1.1, 2, 1.1, 0, -3, 0),
    glowing(box("#58e0ff", 1.14, 0.25, 1.14, 0, -2.5, 0)),
    cylinder("#d8d8d4", 0.3, 16, 0, 4, 0),
    cylinder(RUST, 0.34, 2, 0, 2, 0),
    cylinder(RUST, 0.34, 2, 0, 6, 0),
    box(STEEL, 3.4, 0.15, 0.15, 0, 10.4, 0),
    box(STEEL, 2.2, 0.15, 0.15, 0, 11.2, 0),
    turned(cone("#ecece8", 1.6, 0.8, 0.4, 8, 0.5), -2, 0.7, 0),
    glowing(sphere("#58e0ff", 0.5, 0, 12.3, 0)),
    lamp("#58e0ff", 9, 0, -1.6, 0),
})

scenery("pad", 0.03, nil, {
    cylinder(STEEL, 5, 0.1, 0, 0, 0),
    box("#f0e8d0", 0.5, 0.14, 4, -1.2, 0, 0),
    box("#f0e8d0", 0.5, 0.14, 4, 1.2, 0, 0),
    box("#f0e8d0", 2, 0.14, 0.5, 0, 0, 0),
})

scenery("brazier", 0.5, vector.create(0.7, 1, 0.7), {
    cylinder("#34302e", 0.38, 1, 0, 0, 0),
    glowing(cylinder("#ff8a30", 0.32, 0.04, 0, 0.5, 0)),
    { emitter = particles.fire, offset = vector.create(0, 0.55, 0) },
    { emitter = particles.smoke, offset = vector.create(0, 1.6, 0) },
    { light = { color = "#ff9c48", radius = 7, flicker = 0.3 }, offset = vector.create(0, 1.3, 0) },
    { sound = { file = "sounds/fire.ogg", range = 20 } },
})

scenery("lake", 0, nil, {
    { water = { size = vector.create(38, 0, 38), color = "#1c5a64" } },
    { sound = { file = "sounds/sea.ogg", radius = 14, edge = 18, volume = 0.4 } },
})
