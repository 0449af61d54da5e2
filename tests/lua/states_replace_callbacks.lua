local check = require("@check")

world.class("guard", {
    on_update = check.noting("class"),
    on_alarm = function(_, ...) return "calm", nil, ... end,
    on_destroy = check.noting("destroyed awake"),
    states = {
        alert = { on_update = check.noting("alert"), on_alarm = function() return "alert" end },
        asleep = { on_update = false, on_destroy = check.noting("destroyed asleep") },
    },
})

check.play(function()
    local guard = world.spawn("guard")
    check.ticks(2)
    check.same({ guard:send("alarm", 3) }, { "calm", nil, 3 })
    check.same(select("#", guard:send("unheard")), 0)
    guard:goto_state("alert")
    check.ticks(1)
    check.same(guard:send("alarm"), "alert")
    guard:goto_state("asleep")
    check.ticks(1)
    check.same(guard:send("alarm"), "calm")
    guard:destroy()
    check.noted("class, alert, destroyed asleep")
end)
