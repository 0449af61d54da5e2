-- The keys of each kind of item, with their defaults. A value in data must have the type of its default.

local v = vector.create

local ANY = { title = "", description = "", price = 0, cap = 99, bundle = 1, requires = "", unlocks = "", sounds = {} }

-- What is shot or thrown.
local MISSILE = {
    damage = 10,
    damage_kind = "bullet",
    impulse = 20,
    range = 100,
    speed = 40,
    gravity = 9.81,
    fuse = 0,
    bounce = 0,
    blast_radius = 0,
    blast_damage = 100,
    blast_impulse = 600,
    ignites = false,
    head_factor = 2,
    effects = {},
}

local WEAPON = {
    strategy = "bullet",
    machine = "",
    cap = 1,
    slot = 1,
    rate = 5,
    automatic = false,
    pellets = 1,
    min_range = 0,
    falloff_start = 1e6,
    falloff = 0.5,
    spread = 0.01,
    spread_growth = 0,
    spread_max = 0.1,
    spread_recovery = 0.08,
    spread_moving = 0.01,
    spread_aiming = 0.4,
    recoil = 0.01,
    zoom = 1,
    scope = false,
    noise = 60,
    ammo = "",
    magazine = 0,
    draw_time = 0.35,
    reload_time = 1.6,
    reload_count = 0,
    sprint_aborts_reload = true,
    hurt_aborts_reload = false,
    wear = 0,
    jam_chance = 0.08,
    jam_wear = 0.6,
    heat = 0,
    cooling = 0.3,
    arc = 1.6,
    combo = { 1, 1, 1.8 },
    block = 0.8,
    pull_time = 0.7,
    max_charges = 6,
    muzzle = v(0, 0.05, -0.6),
    view_offset = v(0.17, -0.2, -0.46),
}

local function merged(...)
    local result = {}
    for _, keys in ipairs({ ... }) do
        for key, value in pairs(keys) do
            result[key] = value
        end
    end
    return result
end

return {
    weapon = merged(ANY, MISSILE, WEAPON),
    ammo = merged(ANY, { cap = 200 }),
    gadget = merged(ANY, MISSILE, { use = "", cap = 5, consumed = true, amount = 50, zoom = 5, mark_time = 120 }),
    equipment = merged(ANY, { cap = 1, worn_on = "body", modifiers = {}, protection = {} }),
    goods = merged(ANY, { cap = 1e9 }),
}
