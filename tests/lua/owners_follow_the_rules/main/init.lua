local check = require("@check")

local base = require("@base")
world.class("thing", {})
game.provide("weather", { source = "main" })
events.on("roll", check.noting("main"))
base.listen("main through base")

check.play(function()
    check.same(secret, nil)
    secret = "main"
    check.same(base.secret(), "base")
    local theirs = base.spawn()
    check.same(
        { theirs.class, world.spawn("thing").class, theirs:is_a("thing") },
        { "base:thing", "main:thing", false }
    )

    base.start("asked")
    theirs:send("work")
    check.ticks(1)
    assert(task.find("asked") and not task.find("sent"))
    events.emit("find", "asked")
    events.emit("find", "sent")
    check.noted("false, true")
    events.emit("roll")
    check.noted("base, main, main through base")

    check.same(
        { game.service("weather").source, game.service("clock").caller(), game.service("x") },
        { "main", "main" }
    )

    math.randomseed(1)
    local first = math.random()
    math.randomseed(1)
    events.emit("draw", 2)
    check.same(math.random(), first)
end)
