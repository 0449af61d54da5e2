local check = require("@check")

check.play(function()
    local map = { b = 1, a = 1 }
    for outer in pairs(map) do
        for inner in map do
            local key = next(map)
            while key do
                check.note(outer .. inner .. key)
                key = next(map, key)
            end
        end
    end
    check.noted("aaa, aab, aba, abb, baa, bab, bba, bbb")

    local closures = {}
    for key, value in pairs({ x = 1, y = 2, z = 3 }) do
        closures[#closures + 1] = function() return key .. value end
        if key == "y" then break end
        key = "changed"
    end
    check.ticks(1)
    check.same({ closures[1](), closures[2](), closures[3] }, { "changed1", "y2" })
end)
