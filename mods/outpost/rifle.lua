-- A component: a rifle that hits at once, never runs out, and overheats.

local combat = require("./combat")

world.component("rifle", {
    properties = { rifle = data.get("outpost_rifle"), heat = 0, overheated = false, cooldown = 0 },
    replicate = { "heat", "overheated" },

    ---@param self Entity
    ---@param dt number
    cool = function(self, dt)
        self.cooldown = math.max(0, self.cooldown - dt)
        self.heat = math.max(0, self.heat - self.rifle.cooling * dt)
        self.overheated = self.overheated and self.heat > 0
    end,

    ---Fires, if it is ready.
    ---@param self Entity
    ---@param origin vector
    ---@param direction vector
    fire = function(self, origin, direction)
        local rifle = self.rifle
        if self.overheated or self.cooldown > 0 then return end
        self.cooldown, self.heat = rifle.fire_interval, math.min(1, self.heat + rifle.heat_per_shot)
        self.overheated = self.heat == 1

        local hit = physics.raycast(origin, direction, rifle.range, { ignore = self })
        local is_hurt = hit and combat.strike(hit, direction * rifle.impulse, rifle.damage, self)
        sound.play("sounds/rifle.wav", { entity = self, range = 150, volume = 0.6, pitch_variation = 0.05 })
        combat.show("shot", self, hit and hit.point or origin + direction * rifle.range, is_hurt)
        for _, guard in ipairs(world.near(origin, rifle.noise, "guard")) do
            guard:send("alarm", self)
        end
    end,
})
