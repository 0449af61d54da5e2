local check = require("@check")

check.play(function()
    local seen = {}
    for _ = 1, 200 do
        local fraction = math.random()
        assert(fraction >= 0 and fraction < 1)
        seen[math.random(3)], seen[math.random(-2, -1)] = true, true
    end
    check.same(seen, { [-2] = true, [-1] = true, true, true, true })
    check.fails("interval is empty", function() math.random(0) end)

    math.randomseed(7)
    local first, second = math.random(), math.random()
    math.randomseed(7)
    check.same(math.random(), first)
    check.ticks(1)
    check.same(math.random(), second)
end)
