local check = require("@check")

world.class("thing", {})

check.play(function()
    local thing = world.spawn("thing", { name = "first", own = 1 })
    check.ticks(1)
    check.same({ thing.class, thing.alive, thing.dormant, thing.online }, { mod.id .. ":thing", true, false, true })
    check.same({ thing.state, thing.parent, thing.unknown }, {})
    check.same({ thing.position, thing.velocity, thing.rotation }, { vector.zero, vector.zero, vector.zero })
    assert(world.get(thing.id) == thing and world.find("first") == thing)
    for _, field in ipairs({ "id", "class", "alive", "dormant", "online", "state", "parent", "forward" }) do
        check.fails("read-only", function() thing[field] = 1 end)
    end
    check.fails("read-only", function() world.spawn("thing", { id = 9 }) end)

    thing.name, thing.rotation, thing[1] = "second", vector.create(0, math.pi / 2, 0), "any key"
    check.ticks(1)
    assert(world.find("first") == nil and world.find("second") == thing)
    check.near(thing.forward, vector.create(-1, 0, 0))
    check.near(thing.rotation, vector.create(0, math.pi / 2, 0))
    for key in pairs(thing) do
        check.note(key)
    end
    check.noted("1, own")
    assert(world.spawn("thing", { body = thing }).body == thing)
    check.fails("must be a vector", function() thing.position = { x = 1, y = 2, z = 3 } end)
    check.fails("colon", function() thing.destroy() end)
end)
