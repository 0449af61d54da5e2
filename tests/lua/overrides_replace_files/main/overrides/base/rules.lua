return { source = "main", id = mod.id, sibling = require("./sibling") }
