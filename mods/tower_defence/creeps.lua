-- Creeps walk the road. The component `life` gives them health and armour.
require("@std/life")
local board = require("./board")
local particles = require("@std/particles")

world.class("creep", {
    components = { "life" },
    properties = { remains = "none", corner = 2, walked = 0, chilled_until = 0 },
    model = { shape = "sphere", offset = vector.create(0, 0.3, 0) },
    on_update = function(self, dt)
        local goal = board.corner(self.corner)
        if not goal then
            mod.shared.lives = math.max(mod.shared.lives - self.harm, 0)
            return self:destroy()
        end
        local step = self.speed * dt * (game.time < self.chilled_until and self.chilled_speed or 1)
        local way = goal - self.position
        self.walked = self.walked + step
        if vector.magnitude(way) > step then
            self.position = self.position + vector.normalize(way) * step
        else
            self.position, self.corner = goal, self.corner + 1
        end
    end,
    on_die = function(self)
        mod.shared.money = mod.shared.money + self.bounty
        effects.burst(particles.dust, self.position, { scale = 0.5 })
    end,
})
