local check = require("@check")

world.class("guard", {
    properties = { health = 100, speed = 1, gear = { hat = "plain", boots = "worn" } },
    body = { kind = "static", shape = "sphere", radius = 1 },
    initial_state = "idle",
    states = { idle = { on_poke = function() return "base" end, on_wave = function() return "waves" end } },
})
world.class("captain", { extends = "guard", properties = { speed = 5 } })
game.mode("patrol", { on_start = check.noting("base"), run = check.noting("run") })
events.on("start", check.noting("base starts"))
