-- Explosions: `local blast = require("@std/blast")`.

local particles = require("@std/particles")

local v = vector.create
local UP, DOWN = v(0, 1, 0), v(0, -1, 0)
local NOISE_BY_RADIUS = 25

---@class BlastOptions
---@field radius? number # 5 by default.
---@field damage? number # At the centre, falling to none at the radius; 100 by default.
---@field impulse? number # Likewise, in newton seconds; 600 by default.
---@field attacker? Entity
---@field weapon? string
---@field ignites? boolean
---@field sound? string
---@field particles? any # In place of the usual ones; `false` for nothing to see.

---@param center vector
---@param radius number
---@param options BlastOptions
local function show(center, radius, options)
    if options.sound then
        sound.play(options.sound, { position = center, range = radius * 50, pitch_variation = 0.1 })
    end
    if options.particles == false then return end
    effects.burst(options.particles or particles.explosion, center, { scale = radius / 5 })
    effects.flash(center + UP, { color = "#ffa040", radius = radius * 3, intensity = 4, duration = 0.4 })
    local ground = physics.raycast(center, DOWN, radius / 3)
    if ground then effects.decal(ground.point, ground.normal, { size = radius * 0.6, pattern = "splat" }) end
end

---Hurts and throws all that is within reach and not behind cover. Returns what it reached.
---@param center vector
---@param options? BlastOptions
---@return table[]
local function blast(center, options)
    options = options or {}
    local radius, impulse = options.radius or 5, options.impulse or 600
    local reached = physics.explode(center, radius, { impulse = impulse })
    show(center, radius, options)
    for _, hit in ipairs(reached) do
        local target, share = hit.entity, hit.exposure * (1 - hit.distance / radius)
        if target.alive and share > 0 then
            target:send("damage", {
                amount = (options.damage or 100) * share,
                kind = "blast",
                attacker = options.attacker,
                weapon = options.weapon,
                point = hit.point,
                direction = hit.direction,
                impulse = (hit.direction + UP * 0.5) * impulse * share,
            })
        end
        if target.alive and options.ignites then target:send("ignite", options.attacker) end
    end
    if options.ignites then events.emit("ignite_area", center, radius / 2, options.attacker) end
    events.emit("noise", center, radius * NOISE_BY_RADIUS, options.attacker, "blast")
    events.emit("exploded", center, radius, options.attacker)
    return reached
end

return blast
