local check = require("@check")
local common = require("@std/common")

local tally, is_first, is_second = common.table("tally"), common.is_first("tally"), common.is_first("tally")

check.play(function()
    check.same({ is_first, is_second }, { true, false })
    for count = 1, 20 do
        tally.count = (tally.count or 0) + 1
        check.ticks(1)
        check.same(common.table("tally").count, count)
    end
end)
