-- Outpost's simulation. The numbers are in data/, the words in locale/, and the placements in levels/.

require("@std/hud")
require("./world/scenery")
require("./people")
require("./equipment")

require("./modes/single")
require("./modes/deathmatch")
require("./modes/ctf")
require("./modes/domination")
require("./modes/vip")
require("./modes/editor")
require("./modes/benchmark")

-- What other mods get from require("@outpost").
return { places = require("./world/places"), ground = require("./ground") }
