data.add("std_fire", { burn_time = 4, spread = 2, reach = 20 })
local fire = require("@std/fire")
local v = vector.create

world.class("meadow", { ground_fuel = 1, body = { size = v(200, 2, 200) } })
world.class("wall", { body = { size = v(100, 6, 0.3) } })
fire.set_fuel(function(point) return point.z > 5 and 0 or 1 end)

local low, high = vector.zero, vector.zero
events.on("entity_spawned", function(e)
    if e:has_tag("fire") then
        low, high = vector.min(low, e.position), vector.max(high, e.position)
    end
end)

test("ground fire runs downwind stops at walls and burns out", function()
    world.spawn("meadow", { position = v(0, -1, 0) })
    world.spawn("wall", { position = v(0, 3, -2.5) })
    weather.wind = v(8, 0, 0)
    assert(not fire.ignite(v(0, 0, 20)), "there is no fuel")
    assert(fire.ignite(v(1, 0, 1), 2.5) and fire.is_burning(v(1, 0, 1)) and not fire.is_burning(v(1, 9, 1)))
    repeat
        task.wait(0.5)
    until fire.count() == 0
    assert(high.x > 14 and high.x < 40 and low.x > -8, "it goes with the wind, and tires")
    assert(low.z > -2.5 and high.z < 5, "it crosses neither the wall nor bare ground")
    assert(not fire.ignite(v(1, 0, 1)), "burnt ground does not burn again")
    test.errors(function() fire.ignite(3) end, "expected a position")
end)
