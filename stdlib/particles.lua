-- Ready-made particles: `local particles = require("@std/particles")`.
-- Each is a list of layers, which will do for a slot's `emitter` and for `effects.burst` alike.

local particles = {}

---@param speed number
---@return vector
local function up(speed) return vector.create(0, speed, 0) end

---A camp fire, about a metre high.
---@type Emitter[]
particles.fire = {
    {
        rate = 34,
        count = 14,
        life = 0.9,
        radius = 0.22,
        velocity = up(0.7),
        spread = 0.25,
        gravity = -1.6,
        wind = 0.25,
        turbulence = 0.2,
        spin = 2,
        size = { 0.55, 0.75, 0.5, 0.15 },
        color = { "#ffb03000", "#ff9420e0", "#f05410b0", "#a0200800" },
        pattern = "puff",
        glow = true,
    },
    {
        rate = 22,
        count = 8,
        life = 0.6,
        radius = 0.14,
        velocity = up(0.8),
        spread = 0.2,
        gravity = -1.4,
        wind = 0.2,
        spin = 2,
        size = { 0.4, 0.5, 0.15 },
        color = { "#ffe09000", "#ffc858c0", "#ff902080", "#ff601000" },
        pattern = "puff",
        additive = true,
    },
    {
        rate = 7,
        count = 6,
        life = 2.2,
        radius = 0.25,
        velocity = up(1.6),
        spread = 0.4,
        drag = 0.4,
        wind = 0.5,
        turbulence = 0.6,
        size = 0.05,
        color = { "#ffe8a0", "#ffa030", "#ff501000" },
        glow = true,
    },
}

---A column of grey smoke that leans with the wind.
---@type Emitter[]
particles.smoke = {
    {
        rate = 6,
        count = 8,
        life = 5,
        radius = 0.15,
        velocity = up(1.3),
        spread = 0.2,
        drag = 0.15,
        wind = 0.6,
        turbulence = 0.4,
        spin = 0.5,
        size = { 0.5, 1.5, 2.3, 3 },
        color = { "#48464400", "#5c5a58a0", "#78767470", "#8c8a8838", "#9c9a9800" },
        pattern = "puff",
    },
}

---White vapour, as from a vent, or behind a rocket.
---@type Emitter[]
particles.steam = {
    {
        rate = 30,
        count = 10,
        life = 1.8,
        velocity = up(1.8),
        spread = 0.2,
        drag = 1,
        wind = 0.6,
        turbulence = 0.2,
        spin = 1,
        size = { 0.3, 0.9, 1.4 },
        color = { "#ffffffa0", "#f4f6f850", "#f4f6f800" },
        pattern = "puff",
    },
}

---Metal struck by a bullet, or being welded.
---@type Emitter[]
particles.sparks = {
    {
        rate = 50,
        count = 24,
        life = 0.7,
        variation = 0.5,
        velocity = up(5.5),
        spread = 0.9,
        gravity = 9.8,
        drag = 1.5,
        streak = 0.09,
        size = { 0.08, 0.05 },
        color = { "#fffff0", "#ffec98", "#ffc048", "#ff8420", "#e0400000" },
        glow = true,
    },
}

---Dry ground, struck or trodden on.
---@type Emitter[]
particles.dust = {
    {
        rate = 8,
        count = 7,
        life = 1.3,
        variation = 0.5,
        radius = 0.08,
        velocity = up(2.2),
        spread = 0.8,
        drag = 3.5,
        wind = 0.5,
        spin = 1,
        size = { 0.45, 1.1, 1.4 },
        color = { "#c4b090c0", "#c4b49860", "#c4b8a000" },
        pattern = "puff",
    },
    {
        rate = 6,
        count = 8,
        life = 0.7,
        variation = 0.6,
        velocity = up(4),
        spread = 0.7,
        gravity = 9.8,
        size = 0.05,
        color = "#54442f",
        pattern = "disc",
    },
}

---Something falling into water; from a slot, a fountain.
---@type Emitter[]
particles.splash = {
    {
        rate = 90,
        count = 40,
        life = 0.9,
        variation = 0.45,
        radius = 0.1,
        velocity = up(4.6),
        spread = 0.4,
        gravity = 9.8,
        streak = 0.07,
        size = { 0.1, 0.06 },
        color = { "#ffffffe0", "#e0f0ffd0", "#d0e8ff00" },
    },
    {
        rate = 12,
        count = 7,
        life = 0.7,
        radius = 0.12,
        velocity = up(2.4),
        spread = 0.5,
        gravity = 5,
        spin = 1,
        size = { 0.35, 1 },
        color = { "#f4faffb0", "#e8f4ff00" },
        pattern = "puff",
    },
}

---Leaves that drift down from the crown of a tree.
---@type Emitter[]
particles.leaves = {}
for index, color in ipairs({ "#d89428", "#b8501c", "#88a030" }) do
    particles.leaves[index] = {
        rate = 1.2,
        count = 8,
        life = 7,
        radius = 1.6,
        velocity = up(0.5),
        spread = math.pi,
        gravity = 1.4,
        drag = 2,
        wind = 0.5,
        turbulence = 0.8,
        spin = 4,
        size = 0.2,
        color = { color .. "00", color, color, color, color, color, color, color .. "00" },
        pattern = "leaf",
    }
end

---Specks of light over ten metres of ground.
---@type Emitter[]
particles.fireflies = {
    {
        rate = 8,
        count = 30,
        life = 5,
        area = vector.create(10, 1.5, 10),
        velocity = up(0.2),
        spread = math.pi,
        turbulence = 0.6,
        size = 0.12,
        color = { "#d8ff6000", "#e8ff80", "#d8ff6020", "#e8ff80", "#d8ff6000" },
        additive = true,
    },
}

---A wound.
---@type Emitter[]
particles.blood = {
    {
        rate = 20,
        count = 14,
        life = 0.6,
        variation = 0.6,
        velocity = up(3.2),
        spread = 0.8,
        gravity = 9.8,
        streak = 0.03,
        size = 0.07,
        color = { "#a01010", "#780808", "#60040400" },
    },
    {
        rate = 6,
        count = 4,
        life = 0.4,
        velocity = up(1.5),
        spread = 0.9,
        drag = 4,
        spin = 1,
        size = { 0.25, 0.7 },
        color = { "#901010c0", "#70080800" },
        pattern = "puff",
    },
}

---A gun going off. Give the burst the barrel's `direction`.
---@type Emitter[]
particles.muzzle_flash = {
    {
        rate = 100,
        count = 7,
        life = 0.07,
        variation = 0.5,
        area = up(0.2),
        velocity = up(6),
        spread = 0.25,
        spin = 1,
        size = { 0.42, 0.3 },
        color = { "#fff0b8", "#ff982880" },
        pattern = "puff",
        glow = true,
        trail = false,
    },
}

---A grenade, about five metres across.
---@type Emitter[]
particles.explosion = {
    {
        rate = 4,
        count = 14,
        life = 3,
        variation = 0.4,
        radius = 0.5,
        velocity = up(6),
        spread = 1.6,
        gravity = -2.2,
        drag = 2.6,
        wind = 0.5,
        spin = 0.7,
        size = { 1.4, 3.6, 4.4, 5 },
        color = { "#38302800", "#342e2a90", "#484440b0", "#605c5860", "#78747000" },
        pattern = "puff",
    },
    {
        rate = 8,
        count = 18,
        life = 0.9,
        variation = 0.45,
        radius = 0.4,
        velocity = up(10),
        spread = 1.7,
        gravity = -4,
        drag = 5,
        spin = 2,
        size = { 2, 3.4, 3.4, 2.6 },
        color = { "#ffe070", "#ffb428", "#ff8418f0", "#d8480cb0", "#50200c00" },
        pattern = "puff",
        glow = true,
    },
    {
        rate = 2,
        count = 8,
        life = 0.6,
        radius = 0.4,
        velocity = up(4),
        spread = 1.5,
        drag = 5,
        spin = 2,
        size = { 3, 3.4 },
        color = { "#fff0c0", "#ffb05090", "#ff701000" },
        pattern = "puff",
        additive = true,
    },
    {
        rate = 20,
        count = 44,
        life = 1.3,
        variation = 0.65,
        velocity = up(19),
        spread = 1.45,
        gravity = 9.8,
        drag = 1.6,
        streak = 0.05,
        size = { 0.17, 0.08 },
        color = { "#fffbe0", "#ffc850", "#ff7418", "#e0400000" },
        glow = true,
    },
}

---Returns a copy of some particles, with these keys changed in every layer.
---@param layers Emitter|Emitter[]
---@param changes Emitter
---@return Emitter[]
function particles.with(layers, changes)
    if type(layers) ~= "table" or type(changes) ~= "table" then
        error("expected particles and a table of changes, as in particles.with(particles.fire, { scale = 2 })", 2)
    end
    local copies = {}
    for index, layer in ipairs(layers[1] and layers or { layers }) do
        copies[index] = {}
        for _, source in ipairs({ layer, changes }) do
            for key, value in pairs(source) do
                copies[index][key] = value
            end
        end
    end
    return copies
end

return particles
