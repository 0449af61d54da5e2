-- Entities that each make a table in every tick, and keep it until the next.
local bench = require("@bench")

local COUNT = 10000

world.class("maker", {
    properties = { note = { age = 0 } },
    on_update = function(self, dt) self.note = { age = self.note.age + 1, dt = dt, place = self.position } end,
})

events.on("start", function()
    for index = 1, COUNT do
        world.spawn("maker", { position = vector.create(index % 100, 0, index / 100) })
    end
end)

bench.measure(function(ticks)
    assert(world.count("maker") == COUNT, "some entities are gone")
    for _, maker in ipairs(world.all("maker")) do
        assert(maker.note.age == ticks, "an entity missed a tick")
    end
end)
