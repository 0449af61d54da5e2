local check = require("@check")

config = { speed = 1 }
local function speed() return config.speed end

check.play(function()
    config.speed = 2
    check.same(speed(), 2)
    check.ticks(1)
    config = { speed = 3 }
    check.same(speed(), 3)
    _G.made_later = 4
    check.same(made_later, 4)

    local function largest() return math.max(1, 2) end
    _G.math = { max = function() return "mine" end }
    check.same(largest(), "mine")
    check.ticks(1)
    check.same(largest(), "mine")
    _G.math = nil
    check.same(largest(), 2)
end)
