-- An island with a hut, two lamps, a fire and some trees, on level ground at a height of 0.

local particles = require("@std/particles")
local at = vector.create

local heights, colors = {}, {}
for row = 1, 41 do
    heights[row], colors[row] = {}, {}
    for column = 1, 41 do
        local x, z = (column - 21) * 1.5, (row - 21) * 1.5
        local out = math.sqrt(x * x + z * z) + math.sin(x * 0.4) + math.cos(z * 0.3)
        heights[row][column] = -math.max(out - 10, 0) ^ 1.3 * 0.14
        colors[row][column] = out > 11.5 and "#d8c494" or "#6c9448"
    end
end

local parts = {
    { shape = "heightfield", size = at(60, 1, 60), heights = heights, colors = colors },
    { size = at(4, 2.6, 3.4), offset = at(-3, 1.3, -3), color = "#d8ccb4" },
    { shape = "cone", radius = 3.3, height = 1.8, offset = at(-3, 3.5, -3), color = "#9c4834" },
    { size = at(0.9, 1.8, 0.1), offset = at(-2.4, 0.9, -1.3), color = "#5c4028" },
    { shape = "cylinder", radius = 0.5, height = 0.15, offset = at(2, 0.07, 3), color = "#443c38" },
    { emitter = particles.fire, offset = at(2, 0.25, 3) },
    { emitter = particles.smoke, offset = at(2, 1, 3) },
    { light = { color = "#ff9c48", radius = 7, intensity = 1.5, flicker = 0.3 }, offset = at(2, 0.9, 3) },
}
for _, foot in ipairs({ at(-5.5, 0, 1.5), at(1.5, 0, -4) }) do
    local top = foot + at(0, 3, 0)
    table.insert(parts, { shape = "cylinder", radius = 0.06, height = 3, offset = (foot + top) / 2, color = "#303438" })
    table.insert(parts, { shape = "sphere", radius = 0.16, offset = top, color = "#fff0c8", glow = true })
    table.insert(parts, { light = { radius = 9, intensity = 1.6, halo = 2, night_only = true }, offset = top })
end
for _, foot in ipairs({ at(5, 0, -5), at(7.5, 0, -2), at(-8, 0, -5), at(2, 0, -8.5) }) do
    table.insert(parts, { shape = "cylinder", radius = 0.2, height = 2, offset = foot, color = "#5c4028" })
    table.insert(parts, { shape = "cone", radius = 1.4, height = 4.2, offset = foot + at(0, 3, 0), color = "#2c6c40" })
end

world.class("island", { model = { parts = parts } })
events.on("start", function()
    world.spawn("island")
    weather.set({ sea_level = -0.6, wind = at(2, 0, 0) })
end)
