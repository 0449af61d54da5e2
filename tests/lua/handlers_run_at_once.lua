local check = require("@check")

local second
events.on("ping", function(...)
    check.note("first", ...)
    events.emit("inner")
end)
second = events.on("ping", check.noting("second"))
events.on("inner", check.noting("inner"))

check.play(function()
    events.emit("nobody listens")
    events.emit("ping", 1, nil)
    check.noted("first 1 nil, inner, second")

    local once
    once = events.on("inner", function()
        once:cancel()
        second:cancel()
        events.on("ping", check.noting("added"))
    end)
    check.ticks(1)
    events.emit("ping")
    check.noted("first, inner")
    check.ticks(1)
    events.emit("ping")
    check.noted("first, inner, added")
end)
