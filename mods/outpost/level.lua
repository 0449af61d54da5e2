-- Where everything stands. `x` runs east and `z` south of the beacon, and `y` is metres above the ground.
-- Any other key of a placement becomes a field of its entity.

local QUARTER = math.pi / 2

return {
    terrain = {
        size = 256,
        cells = 64,
        valley_radius = 78, -- the mountains begin here
        -- Level ground, kept free of trees and rocks.
        clearings = {
            { x = 0, z = 0, radius = 25, height = 0, is_bare = true },
            { x = 15, z = 55, radius = 5, height = 6.5 },
            { x = -46, z = 34, radius = 7, height = 2, is_bare = true },
        },
        -- Dirt tracks, each from one x and z to another.
        tracks = { { 0, 16, 2, 34 }, { 2, 34, 13, 51 }, { -62, 0, 62, 0 }, { 2, 34, -46, 34 } },
    },

    sky = {
        sun_direction = vector.create(-0.62, 0.48, 0.55),
        sun_color = "#ffe2b4",
        sky_color = "#4a80c8",
        horizon_color = "#e4dcd0",
        fog_distance = 380,
    },

    start = { x = 15, z = 55, yaw = 0.26 },

    -- The walls are this far from the beacon. A guard on the wrong side of them makes for a gate.
    yard = { reach = 16, gates = { { x = 0, z = 16 }, { x = -16, z = 0 }, { x = 16, z = 0 } } },

    -- Where reinforcements appear.
    approaches = { { x = 44, z = 0 }, { x = -44, z = 0 }, { x = 1, z = 40 } },

    scatter = {
        { class = "pine", count = 70 },
        { class = "tall_pine", count = 50 },
        { class = "birch", count = 26 },
        { class = "rock", count = 36 },
        { class = "boulder", count = 14 },
    },

    placements = {
        { class = "zone", name = "beacon", x = 0, z = 0 },
        { class = "zone", name = "exit", x = -46, z = 34 },
        { class = "mast", x = 0, z = 0 },
        { class = "pad", x = -46, z = 34 },

        { class = "wall", x = -10, z = 16 },
        { class = "wall", x = 10, z = 16 },
        { class = "wall", x = -10, z = -16 },
        { class = "wall", x = 0, z = -16.1 },
        { class = "wall", x = 10, z = -16 },
        { class = "wall", x = -16, z = -10, yaw = QUARTER },
        { class = "wall", x = -16, z = 10, yaw = QUARTER },
        { class = "wall", x = 16, z = -10, yaw = QUARTER },
        { class = "wall", x = 16, z = 10, yaw = QUARTER },
        { class = "gate", x = 0, z = 16 },
        { class = "gate", x = -16, z = 0, yaw = QUARTER },
        { class = "gate", x = 16, z = 0, yaw = QUARTER },
        { class = "tower", x = -16, z = -16 },
        { class = "tower", x = 16, z = -16 },
        { class = "tower", x = -16, z = 16 },
        { class = "tower", x = 16, z = 16 },
        { class = "hut", x = -8.5, z = -11 },
        { class = "hut", x = 8.5, z = -11 },
        { class = "barrier", x = -4.5, z = 0.5, yaw = QUARTER },
        { class = "barrier", x = 4.5, z = -0.5, yaw = QUARTER },
        { class = "barrier", x = -5, z = 24, yaw = 0.2 },
        { class = "barrier", x = 8, z = 27, yaw = -0.3 },
        { class = "boulder", x = -3, z = 41 },

        { class = "crate", x = 6, z = 20 },
        { class = "crate", x = 7.1, z = 20.1 },
        { class = "crate", x = 6.5, z = 20, y = 1, yaw = 0.3 },
        { class = "crate", x = -8, z = 8 },
        { class = "crate", x = -9.1, z = 8.1 },
        { class = "crate", x = -8.5, z = 8, y = 1, yaw = 0.5 },
        { class = "crate", x = 9, z = 7, yaw = 0.4 },
        { class = "crate", x = 9, z = 7, y = 1 },
        { class = "crate", x = 1.5, z = -9 },
        { class = "barrel", x = 4.6, z = 20.4 },
        { class = "barrel", x = -6.6, z = 9 },
        { class = "barrel", x = 13, z = 2.8 },
        { class = "barrel", x = -13, z = -2.8 },
        { class = "medkit", x = 0, z = -12 },
        { class = "medkit", x = 12, z = 12 },
        { class = "medkit", x = -12, z = 12 },

        -- A guard with a `beat` walks that far ahead, and back.
        { class = "guard", x = 2.5, z = 22, yaw = 2 * QUARTER },
        { class = "guard", x = -13, z = 21, yaw = -QUARTER, beat = 11 },
        { class = "guard", x = -5, z = 11, yaw = -QUARTER, beat = 12 },
        { class = "guard", x = 10, z = -4, yaw = 2 * QUARTER, beat = 8 },
        { class = "guard", x = -9, z = -5, yaw = -QUARTER, beat = 14 },
    },
}
