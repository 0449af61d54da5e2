return require("./ring")
