local check = require("@check")

world.class("thing", {})

check.play(function()
    for _, library in ipairs({ string, table, math, os, world, timer, task, events, log, mod.settings }) do
        check.fails("readonly", function() library.extra = 1 end)
        check.fails("readonly", function() rawset(library, "extra", 1) end)
    end
    for _, live in ipairs({ game, physics }) do
        check.fails("cannot be changed", function() live.extra = 1 end)
        check.fails("readonly", function() rawset(live, "tick", 1) end)
        check.fails("readonly", function() table.insert(live, 1) end)
        check.fails("protected", function() setmetatable(live, {}) end)
    end
    check.fails("readonly", function() getmetatable("").__index = {} end)
    local thing = world.spawn("thing")
    check.fails("protected", function() setmetatable(thing, nil) end)
    check.fails("rawset", function() rawset(thing, "alive", 1) end)
    check.fails("readonly", function() table.clear(thing) end)
    check.fails("readonly", function() timer.after(1, print).cancel = 1 end)
end)
