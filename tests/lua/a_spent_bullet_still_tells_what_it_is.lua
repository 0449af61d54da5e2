local check = require("@check")

local v = vector.create
local shot

world.class("bullet", {
    body = { kind = "dynamic", shape = "sphere", radius = 0.1 },
    on_collision = function(self) self:destroy() end,
})
world.class("wall", {
    body = { size = v(0.2, 5, 5) },
    on_collision = function(_, other) check.note("hit", other:is_a("bullet"), other.alive, other.name) end,
})
world.class("zone", {
    body = { kind = "trigger", size = v(20, 5, 5) },
    on_trigger_leave = function(_, other) check.note("left", other:is_a("bullet"), other.alive, other == shot) end,
})

check.play(function()
    world.spawn("zone")
    shot = world.spawn("bullet", { name = "shot", position = v(-3, 0, 0), velocity = v(100, 0, 0) })
    world.spawn("wall")
    check.ticks(6)
    check.noted("hit true false shot, left true false true")
    check.fails("has been destroyed", function() shot:is_a("bullet") end)
end)
