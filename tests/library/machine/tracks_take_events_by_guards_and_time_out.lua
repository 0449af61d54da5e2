local check = require("@check")
local machine = require("@std/machine")

machine.define("door", {
    tracks = {
        leaf = {
            initial = "shut",
            on = { smash = "broken" },
            states = {
                shut = {
                    exit = check.noting("leaves"),
                    on = {
                        push = {
                            { to = "open", guard = "not in locked", action = function(_, _, who) check.note(who) end },
                            { action = "rattle" },
                        },
                    },
                },
                open = { enter = { "set is_open true", "raise ring" }, timeout = 0.5, on = { timeout = "shut" } },
                broken = { exit = check.noting("swept up") },
            },
        },
        lock = {
            initial = "locked",
            states = {
                locked = { on = { turn = { to = "free", guard = "has_key" } } },
                free = { on = { ring = { action = check.noting("rings") }, timeout = "locked" } },
            },
        },
    },
})
world.class("door", { on_rattle = check.noting("rattles") })

check.play(function()
    local door = world.spawn("door")
    local running = machine.start("door", door)
    check.same({ running:send("turn"), running:send("push") }, { false, true })
    check.noted("rattles")
    door.has_key = true
    running:send("turn")
    running:send("push", "Ada")
    check.noted("leaves, Ada, rings")
    check.same(door.is_open, true)
    check.ticks(29)
    check.same(running:state("leaf"), "open")
    check.ticks(2)
    check.same({ running:is_in("shut"), running:is_in("free") }, { true, true })
    running:send("smash")
    running:stop()
    check.noted("leaves, swept up")
    check.same(running:send("smash"), false)
end)
