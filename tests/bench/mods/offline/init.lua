-- A town of 1,000 that steer toward a walking observer, in a square of 20 km whose other people are offline.
local bench = require("@bench")

local TOWN, TOWN_RADIUS, EMPTY_RADIUS, HALF = 1000, 200, 900, 10000
local SPEED, GAIN, OFFLINE_UPDATES = 4, 2, 20
local updates, offline_updates = 0, 0
local observer
local goal = vector.zero

world.class("observer", {})
world.class("person", {
    properties = { health = 100, hunger = 0 },
    model = { shape = "capsule" },
    on_update = function(self, dt)
        updates = updates + 1
        local velocity = self.velocity
        local desired = vector.normalize(goal - self.position) * SPEED
        self.velocity = velocity + (desired - velocity) * math.min(1, GAIN * dt)
    end,
    on_offline_update = function(self, elapsed)
        offline_updates = offline_updates + 1
        self.hunger = self.hunger + elapsed
    end,
})

---@param half number
---@return vector
local function somewhere(half) return vector.create(math.random() * 2 - 1, 0, math.random() * 2 - 1) * half end

events.on("start", function()
    observer = world.spawn("observer")
    world.add_observer(observer)
    for _ = 1, TOWN do
        world.spawn("person", { position = somewhere(TOWN_RADIUS) })
    end
    for _ = 1, mod.settings.count do
        local position
        repeat
            position = somewhere(HALF)
        until vector.magnitude(position) > EMPTY_RADIUS
        world.spawn("person", { position = position })
    end
    collectgarbage()
end)

events.on("tick", function()
    goal = vector.create(math.sin(game.time / 10), 0, math.cos(game.time / 10)) * 50
    observer.position = goal
    -- Memory is read before the end, where checking would add to it.
    if game.tick == bench.first_tick + bench.ticks - 500 then print("mark late") end
end)

bench.measure(function(ticks)
    assert(world.count("person") == TOWN + mod.settings.count, "some people are gone")
    assert(updates == ticks * TOWN, "those updated were not just the town's people")
    assert(offline_updates == ticks * OFFLINE_UPDATES, "offline updates were left out")
    local people = world.all("person")
    for index = TOWN + 1, math.min(#people, TOWN + offline_updates) do
        assert(not people[index].online and people[index].hunger > 0, "an offline person never had a turn")
    end
end)
