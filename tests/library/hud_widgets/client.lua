local style = require("@std/hud/client/style")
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
        net.send("drawn", "late")
    end,
})
widgets.add("last", {
    when = "always",
    order = 1000,
    draw = function(frame)
        assert((frame.state == "map") == input.in_context("map"))
        net.send("drawn", frame.state)
    end,
})
assert(widgets.names()[#widgets.names()] == "last")

local ok, message = pcall(require, "@std/hud")
assert(not ok and string.find(message, "@std/NAME/client", 1, true), message)

-- The library acts as this mod, so what it logs can be caught here.
local warnings = {}
log = { warn = function(text) table.insert(warnings, text) end } -- selene: allow(incorrect_standard_library_use)
widgets.icons.well = { letter = "W" }

local tops = {}
for name, keys in pairs({
    a_clock = { anchor = "top_right", x = -24, y = 24 },
    b_score = { anchor = "top_right", x = -24, y = 24 },
    c_badge = { anchor = "top_right", x = -24, y = 24, fixed = true },
    d_stamina = { anchor = "bottom_left", x = 24, y = -24 },
    e_hint = { anchor = "right", x = -24 },
}) do
    keys.draw = function(_, place) tops[name] = select(2, style.corner(place, 100, 30)) end
    widgets.add(name, keys)
end

net.on("report", function() net.send("reported", tops, warnings) end)
