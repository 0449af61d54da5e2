world.class("person", { body = { kind = "character", shape = "capsule", radius = 0.4, height = 1.8, manual = true } })
world.class("wall", { body = { shape = "box", size = vector.create(4, 4, 0.2), layer = "stone" } })

local function put(class, x, y, z) return world.spawn(class, { position = vector.create(x, y, z) }) end

local function ids(entities)
    local list = {}
    for index, entity in ipairs(entities) do
        list[index] = entity.id
    end
    return list
end

test("walls hide and muffle", function()
    local guard, far, near = put("person", 0, 0, 0), put("person", 0, 0, -20), put("person", 0, 0, -5)
    local behind, hidden, peeping = put("person", 0, 0, 9), put("person", 12, 0, -12), put("person", -8, 0, -8)
    put("wall", 10, 0, -10)
    put("wall", -7.5, -1.5, -7.5)
    local everyone = world.all("person")

    local seen, exposures = senses.see(guard, { fov = math.rad(120) }, everyone)
    test.equal({ ids(seen), exposures }, { ids({ near, peeping, far }), { 1, 0.25, 1 } })
    test.equal(ids((senses.see(guard, { range = 10 }, everyone))), ids({ near, behind }))
    test.equal(ids((senses.see(guard, { limit = 1 }, everyone))), ids({ near }))
    test.equal(#senses.see(guard, { ignore_layers = { "stone" } }, { hidden }), 1)
    test.equal(#senses.see(guard, { eye = vector.create(20, 0, -12) }, { hidden }), 1)

    local views = {
        { watcher = guard, candidates = everyone, fov = 1 },
        { watcher = near, candidates = everyone, fov = 1, direction = vector.create(0, 0, 1) },
    }
    senses.see_many(views)
    local list = views[1].seen
    test.equal({ ids(list), ids(views[2].seen) }, { ids({ near, far }), ids({ guard, behind }) })
    near:destroy()
    senses.see_many(views)
    assert(views[1].seen == list)
    test.equal({ ids(list), views[1].exposures, views[2].seen }, { ids({ far }), { 1 }, {} })
    test.errors(function() senses.see(guard, { fov = 120 }, everyone) end, "radians")
    test.errors(function() senses.see_many({ { rang = 1 } }) end, "view 1: unknown key `rang`")

    local mouth = vector.create(0, 0.72, 0)
    local heard, loudness = senses.hear(mouth, 30, everyone, { source = guard })
    test.equal(ids(heard), ids({ behind, peeping, far }))
    test.near(loudness[1], 0.7)
    test.near(select(2, senses.hear(mouth, 60, { hidden }))[1], 1 - math.sqrt(288) / 30)
    test.equal(#senses.hear(mouth, 30, { hidden }, { muffle = 1 }), 1)
end)
