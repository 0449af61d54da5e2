-- Outpost's simulation. The numbers are in data/, and the placements in levels/.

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
