local check = require("@check")

local declared = {}

check.play(function()
    local objects, texts = { declared, {}, function() end, print, coroutine.create(print), buffer.create(1) }, {}
    for index, object in ipairs(objects) do
        texts[index] = tostring(object)
        check.same(table.find(texts, texts[index]), index)
    end
    check.ticks(2)
    local interpolate = loadstring("local object = ... return `{object}`")
    for index, object in ipairs(objects) do
        check.same(tostring(object), texts[index])
        check.same(interpolate(object), texts[index])
    end
end)
