local check = require("@check")

world.patch("base:guard", {
    properties = { health = 7 },
    states = { idle = { on_poke = function() return "main" end }, asleep = {} },
})
world.class("later", {})
game.patch("base:patrol", {
    wrap = {
        on_start = function(inner)
            inner()
            check.note("main")
        end,
    },
})

check.play(function()
    local guard, captain = world.spawn("base:guard"), world.spawn("base:captain", { position = vector.one * 50 })
    check.ticks(1)
    check.noted("base starts, early starts, early, main, run")
    check.same({ guard.health, guard.speed, captain.health, captain.speed }, { 7, 2, 7, 5 })
    check.same(captain.gear, { hat = "tall", boots = "worn" })
    check.same({ captain:send("poke"), (captain:send("wave")) }, { "main", "waves" })
    captain:goto_state("asleep")
    check.near(physics.raycast(vector.create(0, 5, 0), vector.create(0, -1, 0), 10).distance, 3)
    assert(world.spawn("later").patched)
    check.fails("did you mean `base:guard`", function() world.spawn("guard") end)
end)
