local check = require("@check")

world.class("captain", {
    extends = "guard",
    properties = { gear = { hat = "plumed" }, route = { 9 } },
    states = { idle = { on_poke = function() return "captain" end } },
    title = function() return "captain" end,
})
world.class("guard", {
    properties = { health = 100, gear = { hat = "plain", boots = "worn" }, route = { 1, 2 } },
    initial_state = "idle",
    states = { idle = { on_enter = check.noting("idle"), on_poke = function() return "guard" end } },
    title = function() return "guard" end,
    greet = function(self, whom) return self:title() .. " greets " .. whom end,
})

check.play(function()
    local captain, guard = world.spawn("captain"), world.spawn("guard")
    check.noted("idle, idle")
    check.ticks(1)
    check.same({ captain.health, captain.gear, captain.route }, { 100, { hat = "plumed", boots = "worn" }, { 9 } })
    check.same(guard.gear.hat, "plain")
    check.same({ captain:greet("you"), captain:send("poke") }, { "captain greets you", "captain" })
    check.same({ guard:greet("you"), guard:send("poke") }, { "guard greets you", "guard" })
    check.same(
        { captain:is_a("guard"), captain:is_a(mod.id .. ":captain"), guard:is_a("captain") },
        { true, true, false }
    )
    check.same({ world.all("guard"), world.all("captain") }, { { captain, guard }, { captain } })
    check.same({ world.count("guard"), world.count("captain"), world.count() }, { 2, 1, 2 })
end)
