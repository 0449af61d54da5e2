local arena = require("./_arena")
local match = require("@std/match")

local v = vector.create

test("the dead come back far from enemies and briefly protected", function()
    for _, x in ipairs({ -30, 30 }) do
        world.spawn("spawn_point", { position = v(x, 0, 0) })
    end
    world.spawn("spawn_point", { position = v(0, 0, 90), team = "blue" })
    match.start({
        class = "pawn",
        teams = { "red", "blue" },
        size = 2,
        warm_up = 0,
        respawn_delay = 0.5,
        spawn_protection = 1,
    })
    local red, blue = match.members("red")[1], match.members("blue")[1]
    task.wait_for("round_started")
    for _, x in ipairs({ -30, 30, -30 }) do
        blue.entity:teleport(v(x, 1, 5))
        arena.kill(red, blue)
        task.wait(0.4)
        assert(not match.living_entity(red))
        task.wait(0.3)
        test.near(red.entity.position, v(-x, 1, 0), 1.5)
        test.equal(red.entity:send("damage", { amount = 10 }), 0)
        if x > 0 then events.emit("weapon_fired", red.entity) end
        task.wait(x > 0 and 0.15 or 1)
        test.equal(red.entity:send("damage", { amount = 10 }), 10)
    end
end)
