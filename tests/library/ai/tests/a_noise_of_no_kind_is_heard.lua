require("@std/ai")

local v = vector.create

world.class("floor", { body = { size = v(120, 1, 120) } })
world.class("bot", { components = { "character", "ai" } })
world.class("bell", {})

test("a noise of no kind is heard", function()
    world.spawn("floor", { position = v(0, -0.5, 0) })
    local bot, bell = world.spawn("bot", { position = v(0, 0.9, 0) }), world.spawn("bell", { position = v(10, 1, 0) })
    task.wait(0.3)
    events.emit("noise", bell.position, 40, bell)
    task.wait(0.5)
    test.equal(bot.activity, "investigate")
end)
