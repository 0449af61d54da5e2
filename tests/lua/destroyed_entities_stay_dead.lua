local check = require("@check")

world.class("guard", {
    on_destroy = function(self) check.note("on_destroy", self:is_a("guard")) end,
    shout = function() end,
    states = {
        idle = {
            run = function()
                check.ticks(1)
                check.note("run")
            end,
        },
    },
})
events.on("entity_spawned", function(entity) check.note("spawned", entity.alive) end)
events.on("entity_destroyed", function(entity) check.note("destroyed", entity.alive, entity.name) end)

check.play(function()
    local guard = world.spawn("guard", { name = "bob", state = "idle", loot = 3, position = vector.one })
    local id = guard.id
    guard:after(0, check.noting("timer"))
    guard:spawn_task(function()
        check.ticks(1)
        check.note("task")
    end)
    guard:destroy()
    for _ = 1, 3 do
        check.same({ guard.alive, guard.id, guard.class, guard.loot }, { false, id, mod.id .. ":guard", 3 })
        check.same(guard.position, vector.one)
        check.same({ world.get(id), world.find("bob"), world.all()[1], world.near(vector.one, 5)[1] }, {})
        for _, method in ipairs({ "destroy", "goto_state", "send", "is_a", "is_in_state", "teleport", "shout" }) do
            check.fails("has been destroyed", function() guard[method](guard, "idle") end)
        end
        check.fails("has been destroyed", function() guard.velocity = vector.one end)
        check.ticks(1)
    end
    check.noted("spawned true, on_destroy true, destroyed false bob")
    assert(world.spawn("guard").id > id and not guard.alive)
end)
