local check = require("@check")
local machine = require("@std/machine")

data.add("lamp", { initial = "off", states = { off = { on = { flip = "lit" } }, lit = { enter = "emit lit" } } })
data.add("typo", { initial = "off", states = { off = { on = { flip = "onn" } } } })
machine.define("wild", {
    initial = "calm",
    states = {
        calm = {
            on = { echo = { action = "raise echo" }, fail = { action = function() error("oops") end }, go = "gone" },
        },
        gone = {},
    },
})
events.on("lit", check.noting("lit"))

check.play(function()
    machine.start("lamp"):send("flip")
    check.noted("lit")
    check.fails("`states.off.on.flip` leads to `onn`", function() machine.start("typo") end)
    check.fails("neither defined nor a data section", function() machine.start("nothing") end)
    check.fails("`initial` must name", function() machine.define("bad", { states = {} }) end)
    local wild = machine.start("wild")
    check.fails("keeps sending itself `echo`", function() wild:send("echo") end)
    check.fails("oops", function() wild:send("fail") end)
    check.same({ wild:send("go"), (wild:state()) }, { true, "gone" })
end)
