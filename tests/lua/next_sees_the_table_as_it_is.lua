local check = require("@check")

check.play(function()
    local map = { a = 1, b = 1, z = 1 }
    check.same(next(map, "a"), "b")
    map.c = 1
    check.same({ next(map), next(map, "a") }, { "a", "b", 1 })
    check.same(next(map, "b"), "c")
    map.A = 1
    check.same(next(map), "A")
    map.A, map[1] = nil, 1
    check.same(next(map), 1)
end)
