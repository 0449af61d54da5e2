local check = require("@check")

world.component("health", { properties = { health = 10 } })
world.component("armour", {})
world.class("guard", { components = { "health" } })
world.patch("guard", { components = { "armour" } })
world.patch("health", { properties = { health = 20 } })

check.play(function()
    local guard = world.spawn("guard")
    check.same({ guard.health, guard:is_a("health"), guard:is_a("armour") }, { 20, true, true })
    check.same({ world.all("guard"), world.all("health"), world.count("armour") }, { { guard }, { guard }, 1 })
end)
