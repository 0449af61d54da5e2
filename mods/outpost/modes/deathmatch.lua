-- Each for themselves, and in two teams. A match scores kills unless told otherwise, so the rest is data.

local arena = require("./arena")

arena.mode("deathmatch", function() arena.start({ section = "outpost_deathmatch" }) end)
arena.mode("team_deathmatch", function() arena.start({ section = "outpost_team_deathmatch" }) end)
