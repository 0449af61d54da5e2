local check = require("@check")

check.play(function()
    for _, pause in ipairs({ function() end, task.wait }) do
        local map = { a = 1, c = 2, e = 3, g = 4 }
        for key, value in pairs(map) do
            check.note(key, value)
            map[key], map.c, map.d, map.g = nil, nil, "added", map.g and 40
            pause()
        end
        check.noted("a 1, e 3, g 40")

        local list = { 10, 20, 30 }
        for index, value in pairs(list) do
            check.note(index, value)
            list[index + 3], list[2] = "added", nil
            pause()
        end
        check.noted("1 10, 3 30")

        local emptied = { x = 1, y = 2, z = 3 }
        local key = next(emptied)
        while key do
            check.note(key)
            emptied[key] = nil
            pause()
            key = next(emptied, key)
        end
        check.noted("x, y, z")
    end

    local inherited = setmetatable({ a = 1, b = 2 }, { __index = function() return "default" end })
    for key in pairs(inherited) do
        check.note(key)
        inherited.b = nil
    end
    check.noted("a")
end)
