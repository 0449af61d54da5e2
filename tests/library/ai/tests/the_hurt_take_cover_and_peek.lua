require("@std/ai")
require("@std/life")
require("@std/weapons")

local v = vector.create

world.class("floor", { body = { size = v(120, 1, 120) } })
world.class("bot", {
    components = { "character", "life", "armed", "ai" },
    properties = { team = "red", weapon = "std_rifle", remains = "keep" },
})
world.class("person", { components = { "character", "life" }, properties = { team = "blue", max_health = 1e5 } })
world.class("wall", { body = { size = v(8, 3, 1) } })

local function wait_until(seconds, what, condition)
    for _ = 1, seconds * 10 do
        if condition() then return end
        task.wait(0.1)
    end
    error(what .. " did not happen within " .. seconds .. " s", 2)
end

test("the hurt take cover and peek", function()
    world.spawn("floor", { position = v(0, -0.5, 0) })
    world.spawn("wall", { position = v(4, 0.6, 6), body = { size = v(6, 1.2, 1) } })
    local bot = world.spawn("bot", { position = v(4, 0.9, 3) })
    local enemy = world.spawn("person", { position = v(4, 0.9, -14) })
    task.wait(0.1)
    bot:send("damage", { amount = 5, kind = "bullet", attacker = enemy })
    wait_until(8, "hiding", function() return bot.stance == "crouch" and bot.position.z > 6.5 end)
    test.equal(bot.activity, "cover")
    assert(physics.raycast(bot.position, enemy:eye() - bot.position, 3, { ignore = bot }))
    local health = enemy.health
    wait_until(12, "a hit from cover", function() return enemy.health < health end)
    assert(bot.stance == "stand" and bot.position.z > 6.5)
end)
