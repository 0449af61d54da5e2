local check = require("@check")

local function sample(_, _) return debug.getinfo(1, "Sl"), debug.getinfo(2, "l") end

check.play(function()
    check.same({ unpack({ 1, 2, 3 }, 2) }, { 2, 3 })
    check.same({ table.getn({ 1, 2 }), table.maxn({ [5] = 1 }), math.pow(2, 3), math.fmod(7, 4) }, { 2, 5, 8, 3 })
    check.same({ bit.band(12, 10), bit.bor(1, 2, 4), bit.bnot(0), bit.lshift(1, 31) }, { 8, 7, -1, -2 ^ 31 })
    check.same({ bit.rshift(-1, 28), bit.arshift(-16, 2), bit.tohex(255, 4) }, { 15, -4, "00ff" })
    assert(require("bit") == bit and require("string") == string)
    assert(collectgarbage("count") > 0)

    check.same({ loadstring("return 1 + 1, ...")("x") }, { 2, "x" })
    check.same(load("return x", "chunk", "t", { x = 5 })(), 5)
    local pieces = { "return ", "6" }
    check.same(load(function() return table.remove(pieces, 1) end)(), 6)
    loadstring("from_chunk = 7")()
    check.same(from_chunk, 7)
    local chunk, message = loadstring("return +", "=mine")
    assert(chunk == nil and string.find(message, "^mine:1:"), message)
    local kept = loadstring("local n = 0 return function() n = n + 1 return n end")()
    kept()
    check.ticks(1)
    check.same(kept(), 2)

    local own, caller = sample()
    check.same({ own.currentline, own.linedefined, own.name }, { 3, 3, "sample" })
    assert(caller.currentline > 3 and string.find(own.source, "^@.*%.lua$"))
    check.same({ debug.getinfo(sample).nparams, debug.getinfo(print).what, debug.getinfo(100) }, { 2, "C" })
    assert(string.find(debug.traceback("here"), "^here\n.*lua_51_habits_work"))
    assert(string.find(select(2, xpcall(error, debug.traceback, "oops")), "^oops"))
end)
