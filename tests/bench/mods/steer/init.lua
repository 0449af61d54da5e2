-- Bodiless entities that each read their position and velocity, steer toward a target and set their velocity.
local bench = require("@bench")

local SPEED, GAIN, HALF = 4, 2, 40
local TARGET = vector.create(0, 0, 0)
local calls = 0

-- Luanti's side counts its calls, and LuaJIT's does not. The steering is written out twice, since a call would cost too.
world.class("agent", {
    on_update = mod.settings.counted and function(self, dt)
        calls = calls + 1
        local velocity = self.velocity
        local desired = vector.normalize(TARGET - self.position) * SPEED
        self.velocity = velocity + (desired - velocity) * math.min(1, GAIN * dt)
    end or function(self, dt)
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

-- Any garbage shows as a change in the heap's size.
local heap, untidy_ticks = 0, 0
events.on("tick", function()
    local played = game.tick - bench.first_tick
    if played > 1 and played <= bench.ticks and collectgarbage("count") ~= heap then untidy_ticks = untidy_ticks + 1 end
    heap = collectgarbage("count")
end)

bench.measure(function(ticks)
    assert(not mod.settings.counted or calls == ticks * mod.settings.count, "some entities were not updated")
    local distance = 0
    for _, agent in ipairs(world.all("agent")) do
        distance = distance + vector.magnitude(agent.position - TARGET)
    end
    assert(distance / mod.settings.count < HALF / 4, "the entities did not close in on the target")
    print("garbage", untidy_ticks)
end)
