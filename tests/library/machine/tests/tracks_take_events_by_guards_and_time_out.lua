local notes = require("@notes")
local machine = require("@std/machine")

machine.define("door", {
    tracks = {
        leaf = {
            initial = "shut",
            on = { smash = "broken" },
            states = {
                shut = {
                    exit = notes.adding("leaves"),
                    on = {
                        push = {
                            { to = "open", guard = "not in locked", action = function(_, _, who) notes.add(who) end },
                            { action = "rattle" },
                        },
                    },
                },
                open = { enter = { "set is_open true", "raise ring" }, timeout = 0.5, on = { timeout = "shut" } },
                broken = { exit = notes.adding("swept up") },
            },
        },
        lock = {
            initial = "locked",
            states = {
                locked = { on = { turn = { to = "free", guard = "has_key" } } },
                free = { on = { ring = { action = notes.adding("rings") }, timeout = "locked" } },
            },
        },
    },
})
world.class("door", { on_rattle = notes.adding("rattles") })

test("tracks take events by guards and time out", function()
    local door = world.spawn("door")
    local running = machine.start("door", door)
    test.equal({ running:send("turn"), running:send("push") }, { false, true })
    notes.expect("rattles")
    door.has_key = true
    running:send("turn")
    running:send("push", "Ada")
    notes.expect("leaves, Ada, rings")
    test.equal(door.is_open, true)
    test.ticks(29)
    test.equal(running:state("leaf"), "open")
    test.ticks(2)
    test.equal({ running:is_in("shut"), running:is_in("free") }, { true, true })
    running:send("smash")
    running:stop()
    notes.expect("leaves, swept up")
    test.equal(running:send("smash"), false)
end)
