local check = require("@check")

local function countdown(_, last)
    if last > 1 then return last - 1, "b", nil, "d" end
end

check.play(function()
    for a, b, c, d, e in countdown, nil, 3 do
        check.note(a, b, c, d, e)
        check.ticks(1)
    end
    check.noted("2 b nil d nil, 1 b nil d nil")

    for number in setmetatable({ own = 1 }, { __iter = function() return countdown, nil, 3 end }) do
        check.note(number)
    end
    for number in setmetatable({ own = 1 }, { __call = function(_, _, last) return countdown(nil, last or 3) end }) do
        check.note(number)
    end
    check.noted("2, 1, 2, 1")

    for key in setmetatable({}, { __iter = function() return pairs({ q = 1, p = 1, r = 1 }) end }) do
        check.note(key)
    end
    for word in string.gmatch("z y", "%a") do
        check.note(word)
        check.ticks(1)
    end
    for value in
        coroutine.wrap(function()
            coroutine.yield(false)
            coroutine.yield(7)
        end)
    do
        check.note(value)
        check.ticks(1)
    end
    check.noted("p, q, r, z, y, false, 7")
    check.fails("iterate over a nil", function()
        for _ in select(2, 1, nil) do
        end
    end)
    check.fails("expected a table, got nil", function()
        for _ in pairs(nil) do
        end
    end)
end)
