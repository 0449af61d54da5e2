require("@std/ai")
require("@std/life")
require("@std/weapons")

local v = vector.create

world.class("floor", { body = { size = v(120, 1, 120) } })
world.class("bot", {
    components = { "character", "life", "armed", "ai" },
    properties = { team = "red", weapon = "std_rifle", remains = "keep" },
})
require("@std/weapons/mounted")
world.class("person", { components = { "character", "life" }, properties = { team = "blue", max_health = 1e5 } })

data.add("personality_short", { base = "veteran", sight_range = 25, hearing = 0 })

local function wait_until(seconds, what, condition)
    for _ = 1, seconds * 10 do
        if condition() then return end
        task.wait(0.1)
    end
    error(what .. " did not happen within " .. seconds .. " s", 2)
end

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
    wait_until(8, "manning", function() return gun.gunner == gunner end)
    local health = riddled.health
    wait_until(
        15,
        "three hits",
        function() return cut.health < 1e5 and pierced.health < 1e5 and riddled.health < health end
    )
    riddled:kill()
    wait_until(3, "leaving", function() return not gun.gunner end)
end)
