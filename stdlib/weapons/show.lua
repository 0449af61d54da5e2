-- What is seen and heard of weapons. In a large fight, only the first few shots of a tick get every detail.

local particles = require("@std/particles")

local v = vector.create
local UP = v(0, 1, 0)
local DETAILS_A_TICK = 3
local DETAIL_DISTANCE = 120

local FLAME = {
    {
        count = 14,
        life = 0.55,
        velocity = v(0, 17, 0),
        spread = 0.09,
        drag = 1.2,
        gravity = -3,
        size = { 0.1, 0.7, 1.3, 1.8 },
        color = { "#fff0b0e0", "#ffb030e0", "#f06010b0", "#50201000" },
        pattern = "puff",
        glow = true,
        variation = 0.4,
    },
}

local budget = { tick = 0, left = 0 }

local show = {}

---Returns the particles that a key of an item's `effects` names or describes; nothing if it is false.
---@param def Item
---@param key string
---@param default any
---@return any
function show.particles(def, key, default)
    local choice = def.effects[key]
    if choice == nil then return default end
    return type(choice) == "string" and (particles[choice] or default) or choice
end

---Returns whether there is room in this tick for the details of something that `actor` does at a place.
---@param actor Entity?
---@param position vector
---@return boolean
function show.has_room(actor, position)
    if actor and actor.player then return true end
    if budget.tick ~= game.tick then
        budget.tick, budget.left = game.tick, DETAILS_A_TICK
    end
    if budget.left == 0 then return false end
    local distance = world.observer_distance(position)
    if distance > DETAIL_DISTANCE and distance < math.huge then return false end
    budget.left = budget.left - 1
    return true
end

---Plays one of an item's `sounds`, if it has it.
---@param def Item
---@param key string
---@param position vector
---@param range? number
function show.sound(def, key, position, range)
    local path = def.sounds[key]
    if path then sound.play(path, { position = position, range = range or 25, pitch_variation = 0.06 }) end
end

---Returns about where the muzzle is, both on the figure and in the first-person view.
---@param shooter Entity
---@param def Item
---@param eye vector
---@param direction vector
---@return vector
function show.muzzle(shooter, def, eye, direction)
    if shooter.mounted_gun then return shooter.mounted_gun:muzzle() end
    local right = v(-direction.z, 0, direction.x)
    local offset = def.view_offset + def.muzzle
    local aside = shooter.weapon.is_aiming and 0 or offset.x
    return eye + right * aside + vector.cross(right, direction) * offset.y - direction * offset.z
end

---@param shooter Entity
---@param def Item
---@param muzzle vector
---@param direction vector
function show.flash(shooter, def, muzzle, direction)
    local flash = show.particles(def, "muzzle", particles.muzzle_flash)
    if not flash then return end
    effects.burst(flash, muzzle, { direction = direction, scale = shooter.player and 0.45 or 1, entity = shooter })
    effects.flash(muzzle, { radius = 5, intensity = 1.5, duration = 0.06 })
end

---@param def Item
---@param muzzle vector
---@param to vector
function show.tracer(def, muzzle, to)
    local color = def.effects.tracer
    if color ~= false then effects.tracer(muzzle, to, color and { color = color } or nil) end
end

---@param def Item
---@param muzzle vector
---@param direction vector
---@param reach number
function show.flame(def, muzzle, direction, reach)
    local flame = show.particles(def, "flame", FLAME)
    if flame then effects.burst(flame, muzzle, { direction = direction, scale = math.max(0.2, reach / 8) }) end
    effects.flash(muzzle + direction * reach / 2, { color = "#ff9040", radius = 8, intensity = 1.5, duration = 0.15 })
end

---Blood on the living, sparks on things with health, and dust on the rest. A target's `impact` names other particles.
---@param def Item
---@param hit Hit
function show.impact(def, hit)
    local target = hit.entity
    local usual = target.stance and particles.blood or target.health and particles.sparks or particles.dust
    local burst = show.particles(def, "impact", particles[target.impact or false] or usual)
    if burst then effects.burst(burst, hit.point, { direction = hit.normal or UP, scale = 0.7 }) end
    if target.alive and not target.stance and def.effects.decal ~= false and def.damage_kind == "bullet" then
        effects.decal(hit.point, hit.normal, { size = 0.12, entity = target })
    end
    show.sound(def, "impact", hit.point)
end

return show
