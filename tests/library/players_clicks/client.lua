require("@std/players/client")

net.on("click", function(...) net.send("std:click", ...) end)
