local notes = require("@notes")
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
events.on("lit", notes.adding("lit"))

test("mistakes are named and leave it usable", function()
    machine.start("lamp"):send("flip")
    notes.expect("lit")
    test.errors(function() machine.start("typo") end, "`states.off.on.flip` leads to `onn`")
    test.errors(function() machine.start("nothing") end, "neither defined nor a data section")
    test.errors(function() machine.define("bad", { states = {} }) end, "`initial` must name")
    local wild = machine.start("wild")
    test.errors(function() wild:send("echo") end, "keeps sending itself `echo`")
    test.errors(function() wild:send("fail") end, "oops")
    test.equal({ wild:send("go"), (wild:state()) }, { true, "gone" })
end)
