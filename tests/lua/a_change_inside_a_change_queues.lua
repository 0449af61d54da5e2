local check = require("@check")

world.class("guard", {
    initial_state = "a",
    states = {
        a = {},
        b = {
            on_enter = function(self)
                self:goto_state("c")
                self:goto_state("d")
                check.note("still in", self.state)
            end,
        },
        c = {},
        d = { on_exit = function(self) self:goto_state("d") end },
        ping = { on_enter = function(self) self:goto_state("pong") end },
        pong = { on_enter = function(self) self:goto_state("ping") end },
        doomed = { on_enter = function(self) self:destroy() end, run = check.noting("ran after its end") },
    },
})

check.play(function()
    local guard, other = world.spawn("guard"), world.spawn("guard")
    check.fails("set each other off", function() other:goto_state("ping") end)
    events.on("state_entered", function(_, name) check.note(name) end)
    guard:goto_state("b")
    check.noted("still in b, b, c, d")
    check.ticks(1)
    guard:goto_state("a")
    check.noted("a, d")
    world.spawn("guard", { state = "doomed" })
    check.noted("")
end)
