-- The classes of all that stands in the levels `island` and `arena`.

require("./buildings")
require("./flora")
require("./props")

world.class("ground", { body = { friction = 0.9 } })
