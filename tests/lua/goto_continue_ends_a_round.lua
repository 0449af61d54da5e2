-- Each source adds up to 4.
local check = require("@check")

local sources = {
    "for i = 1, 3 do if i == 2 then goto continue end n = n + i ::continue:: end",
    "for _, i in ipairs({ 1, 2, 3 }) do if i == 2 then goto continue end n = n + i ::continue:: end",
    "for _, i in pairs({ 1, 2, 3 }) do if i == 2 then goto skip end local j = i n = n + j ::skip::; end",
    "local i = 0 while i < 3 do i = i + 1 if i == 2 then goto continue; end n = n + i :: continue :: end",
    "local i = 0 repeat i = i + 1 if i == 2 then goto continue end n = n + i ::continue:: until i == 3",
    "for i = 1, 2 do for j = 1, 3 do if j == 2 then goto continue end n = n + 1 ::continue:: end ::continue:: end",
    "for i = 1, 3 do if i == 2 then goto continue end for j = 1, 2 do n = n + 1 end ::continue:: end",
    "for i = 1, 4 do n = n + 1 goto continue n = 100 ::continue:: -- goto continue\n end",
    "for i = 1, 4 do if i > 4 then elseif i then do n = n + 1 goto\ncontinue end else end n = 100\n::continue::\nend",
    "for i = 1, 4 do n = n + #'::continue:: goto continue' / 26 ::continue:: end",
    "for i = 1, 4 do local f = function() return 1 end n = n + f() if n then goto continue end ::continue:: end",
    "for i = 1, 4 do n = n + 1 if i == 1 then goto a elseif i == 2 then goto b end ::a:: ::b:: end",
    "for i = 1, 4 do n += if i then 1 else 0 if n then goto continue end n = 100 ::continue:: end",
    "local t = { goto = 4 } for i = 1, 1 do n = t.goto ::continue:: end",
}

check.play(function()
    for _, source in ipairs(sources) do
        local chunk, message = loadstring("local n = 0 " .. source .. " return n")
        check.same({ source, message or chunk() }, { source, 4 })
    end
    for _, source in ipairs({
        "for i = 1, 2 do for j = 1, 2 do goto outer end ::outer:: end",
        "for i = 1, 2 do goto middle ::middle:: print(i) end",
        "for i = 1, 2 do local f = function() goto continue end ::continue:: end",
        "::top:: goto top",
    }) do
        local chunk, message = loadstring(source)
        check.same(chunk, nil)
        assert(string.find(message, "innermost loop", 1, true), message)
    end
end)
