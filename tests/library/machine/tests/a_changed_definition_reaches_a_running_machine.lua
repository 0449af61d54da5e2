local machine = require("@std/machine")

local def = { initial = "a", states = { a = { on = { go = "b" } }, b = {}, c = {} } }
machine.define("walk", def)

test("a changed definition reaches a running machine", function()
    local running = machine.start("walk")
    def.states.a.on.go = "c"
    test.ticks(3)
    running:send("go")
    test.equal(running:state(), "c")
    def.states.c = nil
    running:send("go")
    test.equal(running:state(), "a")
end)
