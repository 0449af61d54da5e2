local v = vector.create

world.component("health", {
    properties = { health = 3, wounds = {} },
    on_hit = function(self, attacker)
        self.health = self.health - 1
        self.wounds[attacker] = game.tick
    end,
})

world.class("prop", {
    properties = { knocks = 0 },
    on_collision = function(self, other, contact)
        self.knocks = self.knocks + 1
        if self.knocks == 3 then print("knock", self.id, other.id, contact.impulse) end
    end,
})

world.class("zone", {
    body = { kind = "trigger", size = v(4, 2, 4) },
    properties = { inside = {} },
    on_trigger_enter = function(self, other)
        self.inside[other] = game.tick
        if other:is_a("prop") and math.random(4) == 1 then other:after(0.05, other.destroy, other) end
    end,
    on_trigger_leave = function(self, other)
        print("left", other, other.alive, assert(self.inside[other]))
        self.inside[other] = nil
    end,
})

world.class("bullet", {
    body = { kind = "dynamic", shape = "sphere", radius = 0.1, mass = 5 },
    on_spawn = function(self) self:after(0.3, self.destroy, self) end,
    on_collision = function(self, other)
        if other.alive then other:send("hit", self) end
        self:destroy()
    end,
})

local function shoot(self, target)
    local aim = vector.normalize(target.position - self.position + v(0, 0.01, 0))
    world.spawn("bullet", { position = self.position + aim, velocity = aim * 40 })
end

world.class("hero", {
    components = { "health" },
    body = { kind = "character", shape = "capsule", radius = 0.4, height = 1.8 },
    priority = 1,
    on_update = function(self)
        local player = game.players()[1]
        local move = player:action("move")
        self.velocity = v(move.x * 6, self.velocity.y, -move.y * 6)
        if player:pressed("fire") then
            print("fire", self.position, self.grounded)
            shoot(self, world.near(self.position, 50, "guard")[1] or self)
        end
    end,
})

world.class("guard", {
    components = { "health" },
    body = { kind = "character", shape = "capsule", radius = 0.4, height = 1.8 },
    initial_state = "idle",
    on_hit = function(self) self:goto_state(self.health > 0 and "chase" or "dead") end,
    states = {
        idle = {
            update_interval = 0.1,
            on_update = function(self) self.velocity = v(math.random(-3, 3), self.velocity.y, math.random(-3, 3)) end,
            run = function(self)
                task.wait(math.random() / 3)
                events.emit("alarm", self)
                self:goto_state("chase")
            end,
        },
        chase = {
            on_enter = function(self)
                local near = world.near(self.position, 50, "health")
                self:link("target", near[2])
            end,
            on_update = function(self)
                local target = self:linked("target")
                if not target then return self:goto_state("idle") end
                local way = target.position - self.position
                self.velocity = v(way.x, self.velocity.y, way.z)
                self.sees = physics.raycast(self.position, way, 20, { ignore = self })
            end,
            run = function(self)
                while true do
                    task.wait(0.1)
                    if self.sees and self.sees.entity.alive then shoot(self, self.sees.entity) end
                end
            end,
        },
        dead = {
            run = function(self)
                for attacker, tick in pairs(self.wounds) do
                    print("wound", self.id, attacker, tick)
                    task.wait()
                end
                self:destroy()
            end,
        },
    },
})

world.class("captain", {
    extends = "guard",
    wrap = {
        run = function(inner, self)
            task.wait()
            inner(self)
        end,
    },
})

events.on("state_entered", function(entity, state) print("state", game.tick, entity.id, state) end)
