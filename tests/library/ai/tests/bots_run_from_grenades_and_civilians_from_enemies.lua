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

local function wait_until(seconds, what, condition)
    for _ = 1, seconds * 10 do
        if condition() then return end
        task.wait(0.1)
    end
    error(what .. " did not happen within " .. seconds .. " s", 2)
end

test("bots run from grenades and civilians from enemies", function()
    world.spawn("floor", { position = v(0, -0.5, 0) })
    local bot = world.spawn("bot", { position = v(-40, 0.9, 40) })
    local farmer =
        world.spawn("bot", { position = v(20, 0.9, 0), personality = "civilian", brain = "civilian", weapon = "" })
    world.spawn("person", { position = v(20, 0.9, -6) })
    task.wait(0.3)
    events.emit("danger", v(-39, 0, 40), 6, 2.5)
    task.wait(2)
    assert(bot.activity == "evade" and vector.magnitude(bot.position - v(-39, 0, 40)) > 6)
    wait_until(3, "flight", function() return farmer.position.z > 10 end)
    test.equal(farmer.activity, "flee")
end)
