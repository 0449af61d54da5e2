-- What the ready items look like. The grip is at the origin, and the barrel or the blade lies along -Z.

local v = vector.create

local STEEL, DARK, BRIGHT, WOOD, OLIVE = "#565c64", "#2c2f34", "#c4ccd4", "#8a5a34", "#5c6a40"
local RED, BRASS, WHITE = "#c8402c", "#d0a848", "#e8e8e0"

local function box(color, size, offset, pitch)
    return { size = size, offset = offset, color = color, rotation = v(pitch or 0, 0, 0) }
end

---A cylinder or a cone that points along -Z.
local function tube(color, radius, length, offset, shape)
    local turn = v(-math.pi / 2, 0, 0)
    return {
        shape = shape or "cylinder",
        radius = radius,
        height = length,
        offset = offset,
        color = color,
        rotation = turn,
    }
end

local function ball(color, radius, offset) return { shape = "sphere", radius = radius, offset = offset, color = color } end
local function grip(color) return box(color, v(0.032, 0.11, 0.045), v(0, -0.02, 0.005), -0.25) end
local function model(...) return { parts = { ... } } end

local models = {}

models.pistol = model(
    grip(DARK),
    box(STEEL, v(0.034, 0.04, 0.2), v(0, 0.05, -0.06)),
    box(DARK, v(0.03, 0.02, 0.16), v(0, 0.022, -0.06)),
    box(WHITE, v(0.006, 0.012, 0.01), v(0, 0.075, -0.15))
)
models.rifle = model(
    grip(DARK),
    box(STEEL, v(0.042, 0.065, 0.3), v(0, 0.05, -0.07)),
    box(WOOD, v(0.048, 0.055, 0.2), v(0, 0.048, -0.32)),
    box(WOOD, v(0.038, 0.075, 0.2), v(0, 0.03, 0.17), 0.12),
    box(DARK, v(0.03, 0.15, 0.06), v(0, -0.04, -0.15), 0.3),
    tube(DARK, 0.011, 0.22, v(0, 0.058, -0.52)),
    box(DARK, v(0.006, 0.04, 0.012), v(0, 0.085, -0.56))
)
models.shotgun = model(
    box(WOOD, v(0.04, 0.075, 0.28), v(0, 0.015, 0.11), 0.18),
    box(STEEL, v(0.044, 0.06, 0.2), v(0, 0.045, -0.11)),
    tube(DARK, 0.015, 0.46, v(0, 0.06, -0.43)),
    tube(WOOD, 0.026, 0.2, v(0, 0.025, -0.36)),
    ball(BRASS, 0.006, v(0, 0.08, -0.64))
)
models.sniper = model(
    grip(OLIVE),
    box(OLIVE, v(0.044, 0.06, 0.55), v(0, 0.04, -0.17)),
    box(OLIVE, v(0.038, 0.095, 0.22), v(0, 0.02, 0.2)),
    tube(DARK, 0.012, 0.45, v(0, 0.055, -0.65)),
    tube(DARK, 0.02, 0.24, v(0, 0.1, -0.1)),
    tube(STEEL, 0.028, 0.06, v(0, 0.1, -0.24))
)
models.flamer = model(
    grip(DARK),
    tube(STEEL, 0.022, 0.6, v(0, 0.05, -0.22)),
    tube(RED, 0.05, 0.24, v(0, -0.025, -0.22)),
    tube(DARK, 0.038, 0.12, v(0, 0.05, -0.54)),
    { shape = "sphere", radius = 0.012, offset = v(0, 0.02, -0.62), color = "#70b0ff", glow = true }
)
models.sword = model(
    tube(WOOD, 0.016, 0.16, v(0, 0, 0)),
    ball(BRASS, 0.024, v(0, 0, 0.09)),
    box(BRASS, v(0.025, 0.17, 0.022), v(0, 0, -0.09)),
    box(BRIGHT, v(0.008, 0.05, 0.66), v(0, 0, -0.43)),
    box(BRIGHT, v(0.008, 0.035, 0.035), v(0, 0, -0.76), math.pi / 4)
)
models.bow = model(
    box(DARK, v(0.028, 0.16, 0.036), v(0, 0, 0)),
    box(WOOD, v(0.024, 0.28, 0.018), v(0, 0.21, 0.03), 0.22),
    box(WOOD, v(0.024, 0.28, 0.018), v(0, -0.21, 0.03), -0.22),
    box(WOOD, v(0.018, 0.22, 0.014), v(0, 0.435, 0.115), 0.55),
    box(WOOD, v(0.018, 0.22, 0.014), v(0, -0.435, 0.115), -0.55),
    box(WHITE, v(0.003, 1.05, 0.003), v(0, 0, 0.172))
)
models.launcher = model(
    grip(DARK),
    tube(OLIVE, 0.045, 0.85, v(0, 0.08, -0.12)),
    tube(DARK, 0.056, 0.08, v(0, 0.08, -0.53)),
    box(DARK, v(0.012, 0.06, 0.04), v(-0.045, 0.13, -0.25))
)
models.mortar = model(
    grip(DARK),
    box(OLIVE, v(0.1, 0.1, 0.12), v(0, 0.06, -0.04)),
    tube(STEEL, 0.052, 0.42, v(0, 0.07, -0.3)),
    tube(BRASS, 0.058, 0.03, v(0, 0.07, -0.5))
)
models.charge = model(
    box("#c8b888", v(0.11, 0.06, 0.17), v(0, 0.02, -0.05)),
    box(DARK, v(0.115, 0.07, 0.05), v(0, 0.022, -0.05)),
    { shape = "sphere", radius = 0.012, offset = v(0, 0.06, -0.05), color = "#ff3020", glow = true }
)
models.machine_gun = model(
    box(STEEL, v(0.1, 0.12, 0.5), v(0, 0, 0)),
    tube(DARK, 0.036, 0.4, v(0, 0.01, -0.45)),
    tube(STEEL, 0.018, 0.35, v(0, 0.01, -0.8)),
    box(OLIVE, v(0.16, 0.16, 0.12), v(-0.14, -0.05, -0.08)),
    box(WOOD, v(0.16, 0.03, 0.03), v(0, 0, 0.29)),
    box(DARK, v(0.008, 0.06, 0.012), v(0, 0.07, -0.6))
)
models.arrow = model(
    tube(WOOD, 0.006, 0.7, v(0, 0, 0.2)),
    tube(BRIGHT, 0.014, 0.06, v(0, 0, -0.17), "cone"),
    box(RED, v(0.003, 0.04, 0.09), v(0, 0, 0.5))
)
models.rocket = model(tube(STEEL, 0.035, 0.35, v(0, 0, 0.1)), tube(RED, 0.055, 0.2, v(0, 0, -0.17), "cone"))
models.grenade = model(ball(OLIVE, 0.055, v(0, 0, 0)), box(STEEL, v(0.025, 0.04, 0.025), v(0, 0.06, 0)))
models.ammo = model(box(OLIVE, v(0.3, 0.18, 0.16), v(0, 0, 0)), box(BRASS, v(0.305, 0.04, 0.165), v(0, 0.02, 0)))
models.medkit = model(
    box(WHITE, v(0.32, 0.24, 0.12), v(0, 0, 0)),
    box("#30a050", v(0.16, 0.05, 0.125), v(0, 0, 0)),
    box("#30a050", v(0.05, 0.16, 0.125), v(0, 0, 0))
)
models.binoculars = model(tube(DARK, 0.035, 0.16, v(-0.04, 0, 0)), tube(DARK, 0.035, 0.16, v(0.04, 0, 0)))
models.toolbox = model(box(RED, v(0.34, 0.14, 0.15), v(0, 0, 0)), box(DARK, v(0.14, 0.03, 0.02), v(0, 0.09, 0)))
models.vest = model(box(OLIVE, v(0.36, 0.42, 0.14), v(0, 0, 0)), box(DARK, v(0.3, 0.1, 0.18), v(0, -0.1, 0)))
models.parcel = model(box("#b89868", v(0.25, 0.2, 0.25), v(0, 0, 0)), box(WOOD, v(0.04, 0.205, 0.255), v(0, 0, 0)))
models.coin = model(tube("#f0c040", 0.11, 0.03, v(0, 0, 0)))

return models
