-- Changes Outpost's raiders without touching its files: `tidelock outpost tough_raiders`.

local particles = require("@std/particles")

-- A patch reaches the subclasses too: heavies, brutes, archers and officers.
world.patch("outpost:soldier", {
    -- Tables merge by key, so all else about a raider stays as it was.
    properties = { regeneration = 5, shield = 2 },

    -- A wrapper gets the callback that would have run, and decides whether to call it.
    wrap = {
        on_damage = function(inner, self, hit)
            if self.shield == 0 or hit.kind ~= "bullet" then return inner(self, hit) end
            self.shield = self.shield - 1
            effects.burst(particles.sparks, hit.point or self.position)
            self:send("perceive", { kind = "hurt", source = hit.attacker, position = self.position })
            return 0
        end,
    },
})
