local check = require("@check")

net.on("looked", function() mod.shared.has_looked = true end)

check.play(function()
    task.wait(0.5)
    check.same(mod.shared.has_looked, true)
end)
