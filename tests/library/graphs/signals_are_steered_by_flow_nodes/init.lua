local check = require("@check")
local graphs = require("@std/graphs")

graphs.node(
    "note",
    { settings = { word = "any" }, inputs = { start = function(node) check.note(node:get("word")) end } }
)

check.play(function()
    local graph = graphs.start("flow", { limit = 5 })
    task.wait(0.1)
    for _, number in ipairs({ 7, 1, 8, 9 }) do
        events.emit("rang", number)
    end
    check.ticks(29)
    check.noted("shut")
    check.ticks(2)
    check.noted("8")

    for _ = 1, 400 do
        graph:signal("dice")
    end
    check.same(graph.variables.heads + graph.variables.tails, 400)
    check.near(graph.variables.heads, 300, 40)
    graph:signal("door.close")
    graph:destroy()
    events.emit("rang", 7)
    check.noted("")

    for _, message in ipairs({
        "data/flow.toml:15: graph `broken`, node `one`, `seconds`: it must be a number",
        "node `one`, `done`: there is no node `nowhere`",
        "node `two` has no input `opne`; it has close, open, start, toggle",
        "node `two`, `finished`: `gate` has no such output or setting",
        "node `three`, `kind`: there is no kind `dealy`",
        "node `four`, `seconds`: this setting is missing",
    }) do
        check.fails(message, function() graphs.start("broken") end)
    end
    check.fails("no data section `absent`", function() graphs.start("absent") end)
end)
