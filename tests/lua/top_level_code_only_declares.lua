local check = require("@check")

world.class("thing", {})
game.mode("only", {})

local zero = vector.zero
for _, touch in ipairs({
    function() world.spawn("thing") end,
    function() world.all() end,
    function() world.count() end,
    function() world.get(1) end,
    function() world.find("x") end,
    function() world.near(zero, 1) end,
    function() physics.raycast(zero, vector.one, 1) end,
    function() physics.gravity = zero end,
    function() return game.tick end,
    function() return game.time end,
    function() game.set_mode("only") end,
    function() game.save("slot") end,
    function() timer.after(1, print) end,
    function() task.spawn(print) end,
    function() task.start("x", print) end,
    function() math.random() end,
    function() math.randomseed(1) end,
    function() os.clock() end,
    function() os.time() end,
}) do
    check.fails('events.on("start"', touch)
end

events.on("mods_loaded", function()
    world.class("late", {})
    check.fails('events.on("start"', function() world.spawn("thing") end)
end)

check.play(function()
    check.same(world.spawn("late").class, mod.id .. ":late")
    check.fails("while mods load", function() world.class("later", {}) end)
    check.fails("while mods load", function() world.patch("thing", {}) end)
    check.fails("while mods load", function() game.mode("later", {}) end)
    check.fails("while mods load", function() input.action("later") end)
    check.fails("while mods load", function() console.command("later", "", print) end)
end)
