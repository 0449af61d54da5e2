local notes = require("@notes")
local ai = require("@std/ai")
require("./_cast")

local v = vector.create

world.class("lever", { use_label = "Pull", on_use = notes.adding("pulled") })

test("a patrol goes round a wall and orders end", function()
    world.spawn("floor", { position = v(0, -0.5, 0) })
    world.spawn("wall", { position = v(0, 1.5, -3) })
    world.spawn("place", { name = "gate", position = v(0, 0, -6) })
    local walker =
        world.spawn("bot", { position = v(20, 0.9, 0), route = { { 20, 0, -4 }, v(24, 0, -4) }, route_pause = 0 })
    local bot, lever =
        world.spawn("bot", { position = v(0, 0.9, 0) }), world.spawn("lever", { position = v(-6, 1, -8) })
    local first = bot:order({ goal = "go_to", to = v(0, 0, 30) })
    local second = bot:order({ goal = "go_to", to = "gate" })
    assert(bot:order({ goal = "go_to", to = "gate" }) == second)
    local third = bot:order({ goal = "use", to = lever, queue = true })
    test.equal({ ai.wait(first), ai.wait(second, 0.2) }, { "cancelled" })
    test.equal(ai.wait(second, 8), "done")
    test.near(bot.position, v(0, 0.9, -6), 1.6)
    test.equal(ai.wait(third, 5), "done")
    notes.expect("pulled")

    test.wait_until(function() return walker.position.x > 23 end, 8)
    test.wait_until(function() return walker.position.x < 21 end, 8)
    test.equal(walker.activity, "patrol")
    local escort = bot:order({ goal = "follow", to = walker })
    test.wait_until(function() return vector.magnitude(bot.position - walker.position) < 5 end, 8)
    bot:kill()
    test.equal(escort.result, "failed")

    test.errors(function() walker:order({ goal = "dance" }) end, "`goal` must be one of")
    test.errors(function() walker:order({ goal = "go_to", to = "nowhere" }) end, "not nowhere")
    test.errors(function() walker:order({ goal = "follow", to = v(0, 0, 0) }) end, "needs an entity")
    test.errors(function() walker:order({ goal = "guard", radius = "wide" }) end, "`radius` must be a number")
end)
