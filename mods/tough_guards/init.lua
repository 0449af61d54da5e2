-- Changes Outpost's guards without touching its files: `tidelock outpost tough_guards`.

world.patch("outpost:guard", {
    -- Tables merge by key, so all else about a guard stays as it was.
    properties = { max_health = 80, shield = 2 },
    model = { color = "#3f6fd8" },

    -- A wrapper gets the callback that would have run, and decides whether to call it.
    wrap = {
        on_hit = function(inner, self, damage, attacker)
            if self.shield > 0 then
                self.shield = self.shield - 1
                self:send("alarm", attacker)
                return false
            end
            return inner(self, damage, attacker)
        end,
    },
})
