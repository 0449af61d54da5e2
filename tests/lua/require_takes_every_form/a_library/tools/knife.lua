return { id = mod.id, fork = require("./fork") }
