local check = require("@check")

world.component("health", {
    properties = { health = 10, armour = 0 },
    on_hit = function(self, damage) self.health = self.health - damage end,
    on_spawn = check.noting("health"),
    is_hurt = function(self) return self.health < 10 end,
})
world.component("noisy", { components = { "health" }, on_spawn = check.noting("noisy") })
world.class("guard", {
    components = { "health", "noisy" },
    properties = { armour = 2 },
    on_spawn = check.noting("guard"),
    on_hit = function(self) return self.health end,
    states = { hiding = { on_hit = function() return "hidden" end } },
})
world.class("captain", { extends = "guard", components = { "health" } })
world.class("rock", {})

check.play(function()
    local captain, rock = world.spawn("captain"), world.spawn("rock")
    check.noted("health, noisy, guard")
    check.same({ captain:send("hit", 3), captain.armour, captain:is_hurt() }, { 7, 2, true })
    captain:goto_state("hiding")
    check.ticks(1)
    check.same({ captain:send("hit", 3), captain.health }, { "hidden", 4 })
    check.same({ captain:is_a("health"), rock:is_a("health") }, { true, false })
    check.same({ world.all("health"), world.count("noisy") }, { { captain }, 1 })
    check.fails("is a component", function() world.spawn("health") end)
end)
