local ai = require("@std/ai")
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

-- A hunt goes to places chosen by chance, and with some seeds takes longer.
test("orders to attack hunt and hold are carried out", { seed = 1 }, function()
    world.spawn("floor", { position = v(0, -0.5, 0) })
    world.spawn("wall", { position = v(0, 1.5, -10) })
    local bot = world.spawn("bot", { position = v(0, 0.9, 0), personality = "player" })
    local bystander =
        world.spawn("person", { position = v(0, 0.9, -12), team = false, max_health = 20, remains = "none" })
    test.equal(ai.wait(bot:order({ goal = "attack", to = bystander }), 10), "done")

    bot:teleport(v(0, 0.9, 0))
    local hidden = world.spawn("person", { position = v(0, 0.9, -12), max_health = 20, remains = "none" })
    task.wait(0.3)
    bot:order({ goal = "hunt" })
    wait_until(12, "the end of the hunt", function() return not hidden.alive end)

    local post = bot.position + v(0, 0, -8)
    local hold = bot:order({ goal = "guard", to = post, radius = 2, leash = 3, seconds = 6 })
    task.wait(2.5)
    bot:send("perceive", { kind = "sound", position = post + v(30, 0, 0) })
    test.equal(ai.wait(hold), "done")
    test.near(bot.position, post, 3.5)
end)
