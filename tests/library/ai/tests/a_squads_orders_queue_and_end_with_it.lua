local ai = require("@std/ai")

local v = vector.create

world.class("floor", { body = { size = v(120, 1, 120) } })
world.class("bot", { components = { "character", "ai" } })

local function squad()
    world.spawn("floor", { position = v(0, -0.5, 0) })
    return world.spawn("squad", { position = v(0, 1, 0), spawns = { "bot", "bot" } })
end

test("a queued order leaves the one before it to end", function()
    local band = squad()
    local there = band:order({ goal = "go_to", to = v(0, 0, -12) })
    local back = band:order({ goal = "go_to", to = v(0, 0, 12), queue = true })
    test.equal({ ai.wait(there, 10), back.result }, { "done" })
    test.equal(ai.wait(back, 10), "done")
    assert(band:members()[1].position.z > 8)
end)

test("a new order cancels all that are queued", function()
    local band = squad()
    local first = band:order({ goal = "guard" })
    local second = band:order({ goal = "hunt", queue = true })
    band:order({ goal = "patrol" })
    test.equal({ first.result, second.result }, { "cancelled", "cancelled" })
end)

test("an order fails when its squad is destroyed", function()
    local band = squad()
    local order = band:order({ goal = "guard" })
    band:destroy()
    test.equal(ai.wait(order, 2), "failed")
end)
