local check = require("@check")

secret = "base"
world.class("thing", { on_work = function() task.start("sent", task.wait, 1) end })
game.provide("weather", { source = "base" })
game.provide("clock", { caller = function() return mod.caller() end })
events.on("roll", check.noting("base"))
events.on("find", function(name) check.note(task.find(name) ~= nil) end)
events.on("draw", function(seed)
    if seed then math.randomseed(seed) end
    math.random()
end)

return {
    spawn = function() return world.spawn("thing") end,
    start = function(name) task.start(name, task.wait, 1) end,
    listen = function(word) events.on("roll", check.noting(word)) end,
    secret = function() return secret end,
}
