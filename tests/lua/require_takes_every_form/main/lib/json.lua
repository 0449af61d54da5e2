runs = (runs or 0) + 1
return { asked_as = ..., typed = require("./typed"), folder = require("../folder") }
