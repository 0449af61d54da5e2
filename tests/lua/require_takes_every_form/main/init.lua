local check = require("@check")

local json = require("lib.json")
for _, name in ipairs({ "./lib/json", "lib/json", "LIB\\Json", "./lib/json.lua", "@main/lib/json" }) do
    assert(require(name) == json, name)
end
package.preload.made = function() return "preloaded" end
package.loaded.given = "given"

check.play(function()
    check.same({ json, runs }, { { asked_as = "lib.json", typed = 42, folder = "folder" }, 1 })
    assert(package.loaded["lib.json"] == json)
    check.same({ require("made"), require("given"), require("silent") }, { "preloaded", "given", true })
    check.same({ require("@a_library").id, require("@a_library/tools/knife").id }, { "a_library", "a_library" })
    assert(require("@a_library/tools/knife").fork == require("@a_library/tools/fork"))

    assert(require("@std/movement").step == require("@std/Movement.lua").step)
    check.fails("did you mean `json`", function() require("lib.jsno") end)
    check.fails("[dependencies]", function() require("@absent") end)
    check.fails("@other_mod", function() require("../a_library/tools/fork") end)
    check.fails("main/ring.lua -> main/ring.lua", function() require("ring") end)
    check.fails("not found", function() require("@std/absent") end)

    require("late").count = 1
    check.ticks(1)
    check.same({ require("./late").count, runs }, { 1, 1 })

    local library = mod.find("a_library")
    check.same({ library.version, library.settings.size, mod.id, mod.find("absent") }, { "1.2.0", 4, "main" })
end)
