local check = require("@check")

world.class("thing", {})
local first, second, third = {}, function() end, {}

check.play(function()
    local old, new = world.spawn("thing"), world.spawn("thing")
    local keys = { -math.huge, -1, 0, 0.5, 1, 2, 10, 2 ^ 53, "", "10", "2", "B", "a", "ab", "é", false, true }
    for _, key in ipairs({ old, new, first, second, third, {} }) do
        keys[#keys + 1] = key
    end
    local mixed = {}
    for index = #keys, 1, -1 do
        mixed[keys[index]] = index
    end
    local function walk(...)
        local count = 0
        for key, index in ... do
            count = count + 1
            assert(index == count and key == keys[count], "out of order: " .. tostring(key))
        end
        check.same(count, #keys)
    end
    for _ = 1, 3 do
        walk(pairs(mixed))
        walk(mixed)
        walk(next, mixed)
        walk(function(_, key) return next(mixed, key) end)
        if old.alive then old:destroy() end
        check.ticks(1)
    end

    table.foreach({ b = 1, a = 2, 3 }, function(key) check.note(key) end)
    check.noted("1, a, b")
    for key in next, { a = 1, b = 2, c = 3 }, "a" do
        check.note(key)
    end
    check.noted("b, c")
    for key in pairs({ 1, nil, 3, [0] = 0, [-1] = false }) do
        check.note(key)
    end
    check.noted("-1, 0, 1, 3")
    check.same(select("#", next({})), 1)
end)
