local check = require("@check")

world.class("guard", {
    states = {
        hasty = {
            run = function(self)
                self:goto_state("patient")
                check.note("returned")
            end,
        },
        patient = {
            run = function(self)
                self:goto_state("patient")
                self:spawn_task(function()
                    check.ticks(2)
                    check.note("own task")
                end)
                check.ticks(1)
                check.note("leaving")
                pcall(self.goto_state, self, "looping")
                check.note("returned")
            end,
        },
        looping = {
            run = function()
                while true do
                    check.note("loop")
                    check.ticks(2)
                end
            end,
        },
        idle = {},
    },
})

check.play(function()
    local guard = world.spawn("guard", { state = "hasty" })
    check.same(guard.state, "patient")
    check.ticks(4)
    check.noted("leaving, loop, own task, loop")
    guard:goto_state("idle")
    check.ticks(3)
    check.noted("")
end)
