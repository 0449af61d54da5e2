-- The items that need no data. A section of the same name changes one, and `like` starts from one.

local models = require("./models")

local v = vector.create

-- stylua: ignore
return {
    money = { kind = "goods", title = "Money", model = models.coin },

    std_pistol = {
        kind = "weapon", title = "Pistol", description = "Light, quick and always there.", price = 60, slot = 2,
        damage = 20, rate = 5, range = 60, falloff_start = 20, spread = 0.008, spread_growth = 0.012, recoil = 0.018,
        ammo = "std_bullets", magazine = 12, reload_time = 1.2, draw_time = 0.25, zoom = 1.2, noise = 45, wear = 0.0005,
        model = models.pistol, muzzle = v(0, 0.05, -0.17), view_offset = v(0.14, -0.15, -0.36),
    },
    std_rifle = {
        kind = "weapon", title = "Assault rifle", description = "Fires for as long as you hold on. Bursts hit more.",
        price = 250, slot = 3, damage = 17, rate = 9, automatic = true, range = 140, falloff_start = 50, spread = 0.008,
        spread_growth = 0.013, spread_max = 0.05, ammo = "std_bullets", magazine = 30, reload_time = 1.8, zoom = 1.5,
        noise = 80, wear = 0.0004, model = models.rifle, muzzle = v(0, 0.058, -0.64),
    },
    std_shotgun = {
        kind = "weapon", title = "Shotgun", description = "Ends an argument within ten paces.", price = 200, slot = 4,
        damage = 13, pellets = 8, rate = 1.3, range = 35, falloff_start = 8, falloff = 0.25, spread = 0.06,
        spread_aiming = 0.8, recoil = 0.06, head_factor = 1.3, ammo = "std_shells", magazine = 6, reload_time = 0.5,
        reload_count = 1, zoom = 1.15, noise = 80, wear = 0.002, model = models.shotgun, muzzle = v(0, 0.06, -0.67),
    },
    std_sniper = {
        kind = "weapon", title = "Marksman's rifle", description = "One shot, from far away. Use the scope.",
        price = 450, slot = 5, damage = 85, rate = 0.9, range = 400, spread = 0.03, spread_aiming = 0.02, recoil = 0.05,
        impulse = 90, ammo = "std_bullets", magazine = 5, reload_time = 2.4, zoom = 5, scope = true, noise = 130,
        wear = 0.002, model = models.sniper, muzzle = v(0, 0.055, -0.88),
    },
    std_flamer = {
        kind = "weapon", strategy = "flame", title = "Flamethrower", description = "Sets things alight. Mind the wind.",
        price = 350, slot = 6, damage = 7, damage_kind = "fire", rate = 10, automatic = true, range = 9, arc = 0.4,
        recoil = 0, impulse = 0, ignites = true, ammo = "std_fuel", magazine = 60, reload_time = 2.4, noise = 20,
        model = models.flamer, muzzle = v(0, 0.05, -0.62),
    },
    std_sword = {
        kind = "weapon", strategy = "melee", title = "Sword", description = "Three blows in a row, and a guard.",
        price = 80, slot = 1, damage = 30, damage_kind = "melee", rate = 1.7, range = 2.2, impulse = 90, recoil = 0,
        head_factor = 1, noise = 5, wear = 0.002, model = models.sword, view_offset = v(0.3, -0.3, -0.6),
    },
    std_bow = {
        kind = "weapon", strategy = "projectile", machine = "std_bow", title = "Bow", price = 150, slot = 7,
        description = "Silent. Hold to draw, and let go.", damage = 65, rate = 1, range = 70, speed = 55,
        spread = 0.004, recoil = 0, ammo = "std_arrows", zoom = 1.4, noise = 0, wear = 0.002, model = models.bow,
        projectile = models.arrow, view_offset = v(0.2, -0.17, -0.72),
    },
    std_launcher = {
        kind = "weapon", strategy = "projectile", title = "Rocket launcher", description = "For vehicles and walls.",
        price = 600, slot = 8, damage = 40, rate = 1, range = 160, min_range = 8, speed = 45, gravity = 0, recoil = 0.07,
        blast_radius = 5.5, blast_damage = 160, ammo = "std_rockets", magazine = 1, reload_time = 2.2, zoom = 1.4,
        effects = { trail = "steam" }, model = models.launcher, projectile = models.rocket, muzzle = v(0, 0.08, -0.58),
        view_offset = v(0.22, -0.22, -0.46),
    },
    std_mortar = {
        kind = "weapon", strategy = "mortar", title = "Mortar", description = "Drops a bomb where you look.",
        price = 500, slot = 8, damage = 20, rate = 0.6, range = 120, min_range = 12, speed = 38, recoil = 0.06,
        blast_radius = 7, blast_damage = 140, ammo = "std_bombs", magazine = 1, reload_time = 1.8,
        effects = { trail = "steam" }, model = models.mortar, projectile = models.rocket, muzzle = v(0, 0.07, -0.52),
    },
    std_charge = {
        kind = "weapon", strategy = "remote_charge", title = "Remote charges", price = 200, slot = 9,
        description = "Stick them on, walk away, and set them off.", damage = 0, rate = 1.5, range = 10, min_range = 7,
        speed = 10, recoil = 0, blast_radius = 7, blast_damage = 260, blast_impulse = 1200, ammo = "std_charges",
        noise = 0, effects = { muzzle = false }, model = models.charge, projectile = models.charge,
    },
    std_machine_gun = {
        kind = "weapon", title = "Machine gun", damage = 24, rate = 11, automatic = true, range = 200, spread = 0.014,
        recoil = 0.004, impulse = 50, heat = 0.05, cooling = 0.3, zoom = 1.5, noise = 120, draw_time = 0.2,
        model = models.machine_gun, muzzle = v(0, 0.01, -0.98),
    },

    std_bullets = { kind = "ammo", title = "Bullets", price = 15, bundle = 30, cap = 240, model = models.ammo },
    std_shells = { kind = "ammo", title = "Shells", price = 15, bundle = 8, cap = 40, model = models.ammo },
    std_arrows = { kind = "ammo", title = "Arrows", price = 10, bundle = 8, cap = 32, model = models.arrow },
    std_rockets = { kind = "ammo", title = "Rockets", price = 50, cap = 6, model = models.rocket },
    std_bombs = { kind = "ammo", title = "Mortar bombs", price = 60, bundle = 2, cap = 10, model = models.rocket },
    std_fuel = { kind = "ammo", title = "Fuel", price = 25, bundle = 60, cap = 240, model = models.ammo },
    std_charges = { kind = "ammo", title = "Charges", price = 60, bundle = 2, cap = 6, model = models.charge },

    std_grenade = {
        kind = "gadget", use = "throw", title = "Grenade", description = "Goes off after two and a half seconds.",
        price = 30, damage = 0, speed = 17, range = 28, fuse = 2.5, bounce = 0.3, blast_radius = 6.5,
        blast_damage = 150, model = models.grenade, projectile = models.grenade,
    },
    std_medkit = {
        kind = "gadget", use = "heal", title = "Medkit", description = "Closes wounds.", price = 40, amount = 60,
        cap = 3, model = models.medkit,
    },
    std_binoculars = {
        kind = "gadget", use = "scout", title = "Binoculars", description = "Marks the enemies that you look at.",
        price = 50, cap = 1, consumed = false, range = 300, model = models.binoculars,
    },
    std_repair_kit = {
        kind = "gadget", use = "repair", title = "Repair kit", description = "Mends the weapon in your hands.",
        price = 45, amount = 100, cap = 3, model = models.toolbox,
    },

    std_vest = {
        kind = "equipment", title = "Armoured vest", description = "Takes the edge off bullets and blasts.",
        price = 220, modifiers = { armor = 2 }, protection = { blast = 0.3 }, model = models.vest,
    },
    std_boots = {
        kind = "equipment", title = "Running boots", description = "A faster sprint, and softer landings.", price = 120,
        worn_on = "feet", modifiers = { sprint_speed = 1.2 }, protection = { fall = 0.5 },
    },
}
