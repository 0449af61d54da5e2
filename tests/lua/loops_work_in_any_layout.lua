-- Each source counts to 3, and then gives the line that it has come to.
local check = require("@check")

local sources = {
    "for k,v in pairs(t)do n=n+v end",
    "for k,v in t do n=n+v;end;",
    "for _ in{1,2,3}do n=n+1 end",
    "for\nk\n,\nv\nin\nt\ndo\nn=n+v\nend",
    "for --[[ in t do ]] k, -- do\n v --[==[\n]==] in --[[do]] t -- end\n do -- x\n n=n+v end -- for",
    "for k, v in t do\r\n\tn = n + v\r\nend",
    "local s = 'é for k in t do' for k, v in t do n = n + v end",
    "for k, v in (function() for _ in t do end return t end)() do n = n + v end",
    "for k in t do for j in t do end end for k, v in t do n = n + v end",
    "for k, v in t do (function() n = n + v end)() end",
    "for k, k in t do n = n + k end",
    "for k, v in t do local v = v n = n + v end",
    "local function f() for k, v in t do return v + 2 end end n = f()",
    "local rawget, pairs, next = nil for k, v in t do n = n + v end",
    "local ipairs = pairs for k, v in ipairs(t) do n = n + v end",
    "local __t, __f, __s, __c, __1, __2 = 1, 1, 1, 1, 1, 1 for _ in t do n = __t + __f + __s * __c * __1 * __2 end",
    "local continue = 0 for k, v in t do continue = continue + v end n = continue",
    "for k: string, v: number in t do n += v end",
    "for k, v in t do n += #`{v}` * v end",
}

check.play(function()
    for _, source in ipairs(sources) do
        local text = "local t, n = { a = 1, b = 2 }, 0 " .. source .. "\nreturn n, debug.getinfo(1).currentline"
        local _, breaks = string.gsub(text, "\n", "")
        check.same({ source, assert(loadstring(text))() }, { source, 3, breaks + 1 })
    end
end)
