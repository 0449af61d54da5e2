local check = require("@check")

check.play(function()
    check.same(require("@base").rules, { source = "main", id = "base", sibling = "the base's sibling" })
    check.same(vfs.read("BASE\\text/motto.txt"), "main\n")
    check.same(
        { vfs.exists("base/rules.lua"), vfs.exists("init.lua"), vfs.exists("base/absent") },
        { true, true, false }
    )
    check.same(#vfs.list("base/text"), 1)
    check.same(vfs.read("base/absent"), nil)
end)
