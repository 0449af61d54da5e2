local check = require("@check")

world.class("eye", {})
world.class("nomad", {
    properties = { updates = 0, water = 3 },
    body = { kind = "dynamic", shape = "sphere" },
    on_update = function(self) self.updates = self.updates + 1 end,
    on_drink = function(self) return self.water - 1 end,
})

local function at(x) return vector.create(x, 0, 0) end

check.play(function()
    local eye, nomad = world.spawn("eye"), world.spawn("nomad", { position = at(2000), velocity = at(6) })
    nomad:after(0.1, check.noting("timer"))
    nomad:spawn_task(function()
        check.ticks(8)
        check.note("task")
    end)
    world.add_observer(eye)
    check.ticks(2)
    local place, velocity = nomad.position, nomad.velocity
    check.ticks(10)
    check.noted("timer, task")
    check.same({ nomad.online, nomad.updates, nomad:send("drink") }, { false, 1, 2 })
    check.same({ nomad.position, nomad.velocity, world.count("nomad") }, { place, velocity, 1 })

    nomad.position = at(3000)
    check.ticks(1)
    check.same({ world.near(at(3000), 1), world.near(at(3000), 1, { online = true }) }, { { nomad }, {} })
    nomad:teleport(at(10))
    check.ticks(3)
    check.same({ nomad.online, nomad.updates, nomad.position.x > 10 }, { true, 3, true })
end)
