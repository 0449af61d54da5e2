require("@check").play(function() task.wait(0.1) end)
