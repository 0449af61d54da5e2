local check = require("@check")

world.class("crate", { body = { kind = "dynamic", gravity_scale = 0 } })

check.play(function()
    local crate = world.spawn("crate", { position = vector.one })
    local name = "entity " .. crate.id .. " (" .. crate.class .. ")"
    for _, number in ipairs({ 0 / 0, math.huge, -math.huge, 1e300 }) do
        local bad = vector.create(0, number, 0)
        for _, field in ipairs({ "position", "velocity", "rotation", "angular_velocity" }) do
            check.fails(name, function() crate[field] = bad end)
            check.fails(field, function() crate[field] = bad end)
            check.fails(field, function() world.spawn("crate", { [field] = bad }) end)
        end
        for _, method in ipairs({ "teleport", "apply_force", "apply_impulse" }) do
            check.fails(name, function() crate[method](crate, bad) end)
        end
        for _, key in ipairs({ "radius", "mass", "friction", "restitution", "gravity_scale" }) do
            check.fails(key, function() crate:set_body({ shape = "sphere", [key] = number }) end)
        end
        check.fails("finite", function() physics.gravity = bad end)
    end
    check.fails("angular_velocity", function() world.spawn("crate", { angular_velocity = vector.one * 1e30 }) end)
    check.ticks(2)
    check.same({ crate.position, crate.velocity, world.count() }, { vector.one, vector.zero, 1 })
end)
