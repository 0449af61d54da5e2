local check = require("@check")

local v = vector.create
local function noting(word)
    return function(self, other) check.note(self.name, word, other.name) end
end

world.class("thing", { on_trigger_enter = noting("enter"), on_trigger_leave = noting("leave") })

check.play(function()
    world.spawn("thing", { name = "zone", body = { kind = "trigger" } })
    for _, kind in ipairs({ "dynamic", "kinematic", "character" }) do
        local body = { kind = kind, shape = "sphere", gravity_scale = 0 }
        local mover =
            world.spawn("thing", { name = "it", body = body, position = v(-1.7, 0, 0), velocity = v(30, 0, 0) })
        check.ticks(5)
        check.noted("zone enter it, it enter zone")
        check.ticks(4)
        check.noted("zone leave it, it leave zone")
        check.near(mover.velocity, v(30, 0, 0))
        mover:destroy()
    end
end)
