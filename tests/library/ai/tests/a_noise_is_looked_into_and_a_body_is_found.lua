local notes = require("@notes")
require("@std/ai")
require("@std/life")
require("@std/weapons")

local v = vector.create

world.class("floor", { body = { size = v(120, 1, 120) } })
world.class("bot", {
    components = { "character", "life", "armed", "ai" },
    properties = { team = "red", weapon = "std_rifle", remains = "keep" },
    on_bark = function(_, kind) notes.add(kind) end,
})
world.class("person", { components = { "character", "life" }, properties = { team = "blue", max_health = 1e5 } })

local function wait_until(seconds, what, condition)
    for _ = 1, seconds * 10 do
        if condition() then return end
        task.wait(0.1)
    end
    error(what .. " did not happen within " .. seconds .. " s", 2)
end

test("a noise is looked into and a body is found", function()
    world.spawn("floor", { position = v(0, -0.5, 0) })
    local bot = world.spawn("bot", { position = v(0, 0.9, 0) })
    local friend = world.spawn("person", { position = v(0, 0.9, 3), team = "red", remains = "keep" })
    task.wait(0.3)
    events.emit("noise", v(0, 1, 3), 10, friend, "step")
    events.emit("noise", v(0, 1, 50), 20, nil, "shot")
    task.wait(0.5)
    test.equal(bot.awareness, 0)
    events.emit("noise", v(10, 1, 0), 40, nil, "shot")
    wait_until(5, "arrival", function() return bot.position.x > 7 end)
    test.equal(bot.activity, "investigate")
    wait_until(8, "calm", function() return bot.alertness == "calm" end)
    notes.expect("suspicious, all_clear")
    friend:kill()
    wait_until(5, "the find", function() return bot.alertness == "suspicious" end)
    notes.expect("body, suspicious")
end)
