-- An hour in which things keep coming and going: entities with names, links, states, tasks, timers and bodies.
local HOUR = 216000
local spawned, previous = 0, nil

world.class("floor", { body = { size = vector.create(100, 1, 100) } })
world.class("stone", {
    body = { kind = "dynamic", shape = "sphere" },
    model = { shape = "sphere" },
    on_spawn = function(self) self:after(3, self.destroy, self) end,
    on_collision = function(self, other) self.last_hit = other.id end,
})
world.class("visitor", {
    properties = { diary = {} },
    replicate = { "diary" },
    model = { shape = "capsule" },
    initial_state = "arriving",
    states = {
        arriving = {
            run = function(self)
                local bell = task.wait_for("bell", 2)
                table.insert(self.diary, self.name .. " heard " .. tostring(bell))
                self:goto_state("staying")
            end,
        },
        staying = {
            on_enter = function(self)
                self:every(1, function() table.insert(self.diary, { time = game.time }) end)
                self:after(4, self.destroy, self)
            end,
        },
    },
})

---@param class string
---@return Entity
local function spawn(class)
    spawned = spawned + 1
    local position = vector.create(math.random(-40, 40), 3, math.random(-40, 40))
    return world.spawn(class, { name = class .. " " .. spawned, position = position })
end

events.on("start", function() world.spawn("floor") end)
timer.every(3, function() events.emit("bell", game.tick) end)
timer.every(1 / 6, spawn, "stone")
timer.every(10, print, "mark memory")

events.on("tick", function()
    local visitor = spawn("visitor")
    -- The crowd travels on, so that it keeps meeting new places.
    visitor.position = visitor.position + vector.create(game.time, 0, 0)
    visitor.velocity = vector.create(1, 0, 0)
    visitor:link("behind", previous)
    previous = visitor
    assert(world.count() < 500, "entities are piling up")
    if game.tick == HOUR then print("spawned", spawned) end
end)

events.on("save_state", function() print("mark saved") end)
events.on("load_state", function() print("mark restored") end)
