local notes = require("@notes")
local graphs = require("@std/graphs")

graphs.node(
    "note",
    { settings = { word = "any" }, inputs = { start = function(node) notes.add(node:get("word")) end } }
)

test("signals are steered by flow nodes", function()
    local graph = graphs.start("flow", { limit = 5 })
    task.wait(0.1)
    for _, number in ipairs({ 7, 1, 8, 9 }) do
        events.emit("rang", number)
    end
    test.ticks(29)
    notes.expect("shut")
    test.ticks(2)
    notes.expect("8")

    for _ = 1, 400 do
        graph:signal("dice")
    end
    test.equal(graph.variables.heads + graph.variables.tails, 400)
    test.near(graph.variables.heads, 300, 40)
    graph:signal("door.close")
    graph:destroy()
    events.emit("rang", 7)
    notes.expect("")

    for _, message in ipairs({
        "data/flow.toml:15: graph `broken`, node `one`, `seconds`: it must be a number",
        "node `one`, `done`: there is no node `nowhere`",
        "node `two` has no input `opne`; it has close, open, start, toggle",
        "node `two`, `finished`: `gate` has no such output or setting",
        "node `three`, `kind`: there is no kind `dealy`",
        "node `four`, `seconds`: this setting is missing",
    }) do
        test.errors(function() graphs.start("broken") end, message)
    end
    test.errors(function() graphs.start("absent") end, "no data section `absent`")
end)
