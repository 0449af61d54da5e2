local check = require("@check")

world.patch("base:guard", { properties = { health = 1, speed = 2, gear = { hat = "tall" } }, body = { radius = 2 } })
world.patch("main:later", { properties = { patched = true } })
game.patch("base:patrol", { on_start = check.noting("early") })
events.on("start", check.noting("early starts"))
