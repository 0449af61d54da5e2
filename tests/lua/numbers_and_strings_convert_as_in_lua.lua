local check = require("@check")

check.play(function()
    check.same({ math.random("1"), math.random("3", "3"), bit.band("3", 1) }, { 1, 3, 1 })
    check.same(string.format("%s %s %5s %d%%", nil, true, 1, 2), "nil true     1 2%")
    check.same(string.format("%s", setmetatable({}, { __tostring = function() return "mine" end })), "mine")
    check.fails("number expected", function() return string.format("%d", {}) end)
    check.fails("missing argument", function() return string.format("%s") end)
end)
