local notes = require("@notes")

world.class("floor", { body = { shape = "box", size = vector.create(24, 1, 24) } })
world.class("wall", { body = { shape = "box", size = vector.create(1, 3, 8) } })

local west, east = vector.create(10, 0, 16), vector.create(22, 0, 16)

test("a path comes on its tick from the world as it was", function()
    test.equal({ nav.path(west, east) }, { nil, false })
    world.spawn("floor", { position = vector.create(16, -0.5, 16) })
    local began = game.tick
    nav.request(west, east, function(points) notes.add("before", #points, game.tick - began) end)
    local wall = world.spawn("wall", { position = vector.create(16, 1.5, 16) })
    nav.request(west, east, function(points) notes.add("after", #points > 2) end)
    nav.request(west, east, notes.adding("cancelled")):cancel()
    wall:destroy()
    test.equal({ nav.path(west, east, { delay = 0.5 }) }, { { west, east }, true })
    test.equal(game.tick - began, 30)
    notes.expect("before 2 7, after true")

    began = game.tick
    local arrivals = {}
    for _ = 1, 20 do
        nav.request(west, west, function()
            local delay = game.tick - began
            arrivals[delay] = (arrivals[delay] or 0) + 1
        end)
    end
    test.ticks(10)
    test.equal(arrivals, { [6] = 8, [7] = 8, [8] = 4 })
end)
