local check = require("@check")

world.class("guard", {
    update_interval = 3 / 60,
    on_update = function(_, dt) check.note(game.tick, math.round(dt * 60)) end,
    states = { calm = {}, alert = { update_interval = 0 }, wary = { update_interval = 2 / 60 } },
})

check.play(function()
    local guard = world.spawn("guard")
    check.ticks(5)
    guard:goto_state("calm")
    check.ticks(2)
    check.noted("3 3, 6 3")
    guard:goto_state("alert")
    check.ticks(2)
    check.noted("7 1, 8 1")
    guard:goto_state("wary")
    check.ticks(5)
    check.noted("11 2, 13 2")
end)
