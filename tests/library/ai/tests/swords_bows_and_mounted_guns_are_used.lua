require("./_cast")
require("@std/weapons/mounted")

local v = vector.create

data.add("personality_short", { base = "veteran", sight_range = 25, hearing = 0 })

test("swords bows and mounted guns are used", function()
    world.spawn("floor", { position = v(0, -0.5, 0) })
    local function duel(x, fields)
        fields.position, fields.personality = v(x, 0.9, 0), "short"
        return world.spawn("bot", fields), world.spawn("person", { position = v(x, 0.9, -14) })
    end
    local _, cut = duel(-45, { weapon = "std_sword", brain = "brute" })
    local _, pierced = duel(0, { weapon = "std_bow" })
    local gunner, riddled = duel(45, { weapon = "std_pistol" })
    local gun = world.spawn("mounted_gun", { position = v(41, 1, 0) })
    test.wait_until(function() return gun.gunner == gunner end, 8)
    local health = riddled.health
    test.wait_until(function() return cut.health < 1e5 and pierced.health < 1e5 and riddled.health < health end, 15)
    riddled:kill()
    test.wait_until(function() return not gun.gunner end, 3)
end)
