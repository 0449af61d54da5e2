local common = require("@std/common")

local tally, is_first, is_second = common.table("tally"), common.is_first("tally"), common.is_first("tally")

test("one table serves all and keeps what play adds", function()
    test.equal({ is_first, is_second }, { true, false })
    for count = 1, 20 do
        tally.count = (tally.count or 0) + 1
        test.ticks(1)
        test.equal(common.table("tally").count, count)
    end
end)
