local widgets = require("@std/hud/client")
require("@std/players/client")

widgets.change("late", { x = 7 })
widgets.remove("compass")
assert(widgets.get("compass") and not table.find(widgets.names(), "compass"))
assert(not pcall(widgets.add, "bad", { anchor = "middle", draw = print }))

widgets.add("late", {
    draw = function(frame, place)
        assert(place.x == 7, "an earlier change is lost")
        assert(not frame.shared.cutscene, "it is drawn in a cutscene")
    end,
})
widgets.add("last", {
    when = "always",
    order = 1000,
    draw = function(frame) assert((frame.state == "map") == input.in_context("map")) end,
})
assert(widgets.names()[#widgets.names()] == "last")
