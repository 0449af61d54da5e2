-- Bodiless entities that each read their position and velocity, steer toward a target and set their velocity.
local SPEED, GAIN, HALF = 4, 2, 40
local TARGET = vector.create(0, 0, 0)
local calls = 0

world.class("agent", {
    on_update = function(self, dt)
        calls = calls + 1
        local velocity = self.velocity
        local desired = vector.normalize(TARGET - self.position) * SPEED
        self.velocity = velocity + (desired - velocity) * math.min(1, GAIN * dt)
    end,
})

local function coordinate() return (math.random() * 2 - 1) * HALF end

events.on("start", function()
    for _ = 1, mod.settings.count do
        world.spawn("agent", { position = vector.create(coordinate(), coordinate(), coordinate()) })
    end
    collectgarbage()
end)

-- Any garbage shows as a change in the heap's size. Each tick with one prints a line.
local heap = 0
events.on("tick", function()
    if game.tick > 60 and collectgarbage("count") ~= heap then print("garbage") end
    heap = collectgarbage("count")
end)

-- Every entity must run in every tick, or the figures mean nothing.
events.on(
    "tick",
    function() assert(calls == (game.tick - 1) * mod.settings.count, "some entities were not updated") end
)
