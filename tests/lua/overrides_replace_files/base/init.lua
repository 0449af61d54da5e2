return { rules = require("./rules") }
