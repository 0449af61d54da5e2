local check = require("@check")

local speed = console.var("speed", 3, "How fast.")
console.command("halt", "Stops.", print)

check.play(function()
    check.same({ speed.value, console.get("speed"), console.get("unknown") }, { 3, 3 })
    speed.value = 4
    check.ticks(1)
    check.same(console.get("speed"), 4)
    check.fails("there is no variable `halt`", function() console.set("halt", 1) end)
end)
