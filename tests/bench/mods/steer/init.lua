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

local function coordinate()
    return (math.random() * 2 - 1) * HALF
end

events.on("start", function()
    for _ = 1, mod.settings.count do
        world.spawn("agent", { position = vector.create(coordinate(), coordinate(), coordinate()) })
    end
    -- What is collected from here on would be the updates' garbage.
    collectgarbage()
end)

-- Every entity must run in every tick, or the figures mean nothing.
events.on("tick", function()
    assert(calls == (game.tick - 1) * mod.settings.count, "some entities were not updated")
end)
