local check = require("@check")

world.class("wall", { body = { kind = "static", size = vector.create(100, 9, 1) } })

check.play(function()
    local wall, rays = world.spawn("wall", { position = vector.create(0.5, 0, 5.5) }), {}
    for x = 1, 300 do
        rays[x] = { origin = vector.create(x, 0, 0), direction = vector.create(0, 0, 1), distance = 9 }
    end
    local hits = physics.raycast_many(rays)
    check.same({ #hits, hits[50].entity, hits[50].distance, hits[51] }, { 300, wall, 5, false })
    check.same(physics.raycast_many(rays, { ignore = wall })[1], false)
    rays[7].origin = nil
    check.fails("ray 7: `origin`", function() physics.raycast_many(rays) end)
end)
