-- Damage. Whatever has an `on_hit(self, damage, attacker)` can be hurt; it returns true if it was.

local particles = require("@std/particles")

local UP = vector.create(0, 1, 0)

local combat = {}

---Tells every client of something that its HUD or its rifle shows.
---@param effect string
function combat.show(effect, ...)
    for _, player in ipairs(game.players()) do
        player:send("outpost:" .. effect, ...)
    end
end

---Hurts what a ray has hit, and knocks it about if it is loose.
---@param hit Hit
---@param impulse vector
---@param damage number
---@param attacker Entity?
---@return boolean? is_hurt
function combat.strike(hit, impulse, damage, attacker)
    local target = hit.entity
    local is_hurt = target.alive and target:send("hit", damage, attacker)
    if target.alive and target.is_loose then target:apply_impulse(impulse, hit.point) end
    effects.burst(
        target.class == "outpost:terrain" and particles.dust or particles.sparks,
        hit.point,
        { direction = hit.normal }
    )
    sound.play("sounds/impact.wav", { position = hit.point, range = 30, pitch_variation = 0.2 })
    if not is_hurt and target.alive then effects.decal(hit.point, hit.normal, { size = 0.14, entity = target }) end
    return is_hurt
end

---Hurts and throws all that is near, less with distance.
---@param center vector
---@param blast { radius: number, damage: number, impulse: number }
---@param attacker Entity?
function combat.explode(center, blast, attacker)
    effects.burst(particles.explosion, center)
    effects.flash(center + UP, { color = "#ffa040", radius = blast.radius * 3, intensity = 4, duration = 0.5 })
    effects.decal(center - UP * 0.6, UP, { size = blast.radius * 0.6, pattern = "splat" })
    sound.play("sounds/explosion.ogg", { position = center, range = 300, subtitle = "outpost-heard-blast" })
    for _, entity in ipairs(world.near(center, blast.radius)) do
        local away = entity.position - center
        local share = 1 - vector.magnitude(away) / blast.radius
        if entity.alive then entity:send("hit", blast.damage * share, attacker) end
        if entity.alive and entity.is_loose then
            local lifted = vector.normalize(away + vector.create(0.01, 2, 0))
            entity:apply_impulse(lifted * blast.impulse * share, entity.position + vector.create(0.1, 0.1, 0))
        end
    end
end

-- A guard's shot: slow enough to dodge. It has no body, and casts a ray along each tick's flight.
world.class("bolt", {
    properties = data.get("outpost_bolt"),
    model = {
        parts = {
            { shape = "sphere", radius = 0.07, color = "#ff9a4c", glow = true },
            { light = { color = "#ff9a4c", radius = 3 } },
        },
    },
    on_spawn = function(self) self:after(self.lifetime, self.destroy, self) end,
    on_update = function(self, dt)
        local heading = vector.normalize(self.velocity)
        local hit =
            physics.raycast(self.position, heading, vector.magnitude(self.velocity) * dt, { ignore = self.shooter })
        if hit then
            combat.strike(hit, heading * self.impulse, self.damage, self.shooter)
            self:destroy()
        end
    end,
})

return combat
