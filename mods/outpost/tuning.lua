-- The numbers of the game, in metres, seconds and radians. Save this file while playing to feel a change.
-- A table that is named for a class holds that class's properties, which other mods can patch.

return {
    -- A factor on the damage of bolts, for each value of the setting.
    difficulty = { easy = 0.5, normal = 1, hard = 1.6 },

    controls = { radians_per_pixel = 0.0022, turn_speed = 2.2, tilt_speed = 1.1 },

    hero = {
        max_health = 100,
        eye_height = 0.7, -- above the body's centre
        gait = {
            walk_speed = 5.5,
            sprint_speed = 9,
            jump_speed = 7.2,
            gravity = 20,
            ground_acceleration = 60,
            air_acceleration = 14,
        },
    },

    rifle = {
        damage = 14,
        range = 120,
        fire_interval = 0.14,
        impulse = 70, -- newton seconds
        noise = 22, -- guards this near hear a shot
        heat_per_shot = 0.11, -- at 1 it locks until it is cold
        cooling = 0.45,
    },

    guard = {
        max_health = 55,
        patrol_speed = 1.6,
        chase_speed = 4,
        sight = 30,
        sight_cosine = 0.2, -- of the widest angle at which a calm guard notices someone
        hearing = 5,
        reaction_time = 0.8,
        patience = 12, -- it gives up the chase after this long with no sight of its target
        preferred_range = 11,
        fire_interval = 1.5,
        burst = 2,
        burst_interval = 0.17,
        spread = 0.035,
        damage = 5,
        bolt_speed = 24,
        shout = 12,
        drop_chance = 0.4,
        corpse_time = 10,
    },

    bolt = { lifetime = 2.5, impulse = 40 },
    crate = { kick = 6 }, -- newton seconds for each metre a second of whoever runs into it
    barrel = { health = 25, fuse = 0.15, blast = { radius = 7, damage = 110, impulse = 260 } },
    medkit = { healing = 30 },

    mission = {
        zone_radius = 7,
        upload_time = 35,
        march_speed = 4,
        -- Seconds after the alarm, and how many come. The waves take the level's approaches in turn.
        waves = { { delay = 4, guards = 3 }, { delay = 16, guards = 3 }, { delay = 28, guards = 4 } },
    },
}
