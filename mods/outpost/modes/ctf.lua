-- Capture the flag.

local arena = require("./arena")
local flags = require("@std/match/flags")
local things = require("../looks/things")

arena.mode("ctf", function()
    for _, team in ipairs({ "red", "blue" }) do
        arena.put("team_flag", team .. "_flag", { team = team, model = things.flag("#fff", 3) })
    end
    arena.start({ section = "outpost_ctf", choose_order = flags.choose_order })
end)
