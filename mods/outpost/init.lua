-- Outpost's simulation. The numbers are in tuning.lua, and the placements in level.lua.

require("./scenery")
require("./props")
require("./hero")
require("./guard")
require("./mission")

-- What other mods get from require("@outpost").
return {
    ground = require("./terrain").ground,
    populate = require("./populate"),
    explode = require("./combat").explode,
}
