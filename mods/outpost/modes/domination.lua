-- Three points, which score for the team that holds them.

local arena = require("./arena")
local points = require("@std/match/points")

arena.mode("domination", function()
    for _, letter in ipairs({ "a", "b", "c" }) do
        arena.put("capture_point", "point_" .. letter, { title = letter:upper() })
    end
    arena.start({ section = "outpost_domination", choose_order = points.choose_order })
end)
