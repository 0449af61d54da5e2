local check = require("@check")
local machine = require("@std/machine")

local def = { initial = "a", states = { a = { on = { go = "b" } }, b = {}, c = {} } }
machine.define("walk", def)

check.play(function()
    local running = machine.start("walk")
    def.states.a.on.go = "c"
    check.ticks(3)
    running:send("go")
    check.same(running:state(), "c")
    def.states.c = nil
    running:send("go")
    check.same(running:state(), "a")
end)
