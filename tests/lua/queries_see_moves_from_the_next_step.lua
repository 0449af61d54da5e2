local check = require("@check")

local v = vector.create
world.class("thing", {})

local function under(x, filter)
    local hit = physics.raycast(v(x, 5, 0), v(0, -1, 0), math.huge, filter)
    local touching = physics.overlap({ shape = "sphere", radius = 0.2 }, v(x, 0, 0), filter)
    check.same(touching, { hit and hit.entity })
    return hit and hit.entity
end

check.play(function()
    check.ticks(1)
    for _, kind in ipairs({ "static", "dynamic", "kinematic", "character" }) do
        local thing = world.spawn("thing", { body = { kind = kind, gravity_scale = 0 } })
        check.same({ under(0), under(0, { ignore = thing }), under(0, { ignore = { thing } }) }, { thing })
        thing.position = v(10, 0, 0)
        check.same({ under(0), under(10) }, { thing })
        check.ticks(1)
        check.same({ under(10), under(0) }, { thing })
        thing:teleport(v(20, 0, 0))
        check.same({ under(20), under(10) }, { thing })
        thing:destroy()
        check.same(under(20), nil)
    end
    local zone = world.spawn("thing", { body = { kind = "trigger" } })
    check.same({ under(0, { triggers = true }), under(0) }, { zone })
    zone:set_body({ kind = "static" })
    check.same(under(0), zone)
    zone:set_body(nil)
    check.same(under(0), nil)
end)
