local check = require("@check")

check.play(function()
    local map, count = {}, 10000
    for index = count, 1, -1 do
        map[string.format("%05d", index)] = index
    end
    local seen = 0
    for _, index in pairs(map) do
        seen = seen + 1
        assert(index == seen)
    end
    check.same(seen, count)

    local key, index = next(map)
    for expected = 1, count do
        assert(index == expected)
        map[key] = nil
        key, index = next(map, key)
    end
    check.same({ key, next(map) }, {})
end)
