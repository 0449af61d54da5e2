-- Capture the flag.

local arena = require("./arena")
local flags = require("@std/match/flags")

arena.mode("ctf", function()
    arena.put("team_flag", "red_flag", { team = "red" })
    arena.put("team_flag", "blue_flag", { team = "blue" })
    arena.start({ section = "outpost_ctf", on_command = flags.command })
end)
