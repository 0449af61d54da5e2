-- The host lends `position` and `velocity` to `on_update` as plain fields. Each act is done to one entity from its own
-- update, and to its twin from a handler, and both must see the same.
local check = require("@check")

local v = vector.create
local step = v(2, 0, 0)

local acts = {
    keys = function(self)
        local keys = {}
        for key in pairs(self) do
            keys[#keys + 1] = key
        end
        return keys, next(self, "origin"), #self, pcall(table.clone, self) == false
    end,
    raw_write = function(self) return pcall(rawset, self, "position", self.origin + step) == true end,
    query = function(self)
        self.position = self.position + step
        local hit = physics.raycast(self.origin + v(0, 5, 0), v(0, -1, 0), 10)
        return #world.near(self.origin, 0.5), hit ~= nil, world.get(self.id).position - self.origin
    end,
    seen = function(self)
        self.position = self.position + step
        return self:position_seen_by(nil) - self.origin
    end,
    teleport = function(self)
        self.velocity = step
        self:teleport(self.position + step)
        return #world.near(self.origin, 0.5), self.velocity
    end,
    impulse = function(self)
        self.velocity = step
        pcall(self.apply_impulse, self, step)
        return self.velocity
    end,
    send = function(self)
        self.velocity = step
        self:send("push")
        return self.velocity
    end,
    child = function(self)
        local child = world.spawn("none", { position = self.origin + v(0, 0, 2) })
        child:attach(self)
        self.child = child
    end,
    turn = function(self)
        self.position = self.position + step
        self.rotation = v(0, 1, 0)
    end,
    copy = function(self) return world.spawn("none", self).position end,
    destroy = function(self)
        self.position = self.position + step
        self:destroy()
    end,
}

local function act(self)
    if game.tick == 1 and self.act == "child" then acts.child(self) end
    if game.tick == 2 and self.act == "child" then
        self.position = self.position + step
        self.seen = { self.child.position - self.origin }
        self.child.position = self.origin + v(0, 0, 3)
    elseif game.tick == 2 then
        self.seen = { acts[self.act](self) }
    end
end

local kinds = { "static", "dynamic", "kinematic", "character", "trigger", "none" }
for _, kind in ipairs(kinds) do
    world.class(kind, {
        body = kind ~= "none" and { kind = kind, gravity_scale = 0 },
        on_update = function(self)
            if self.in_update then act(self) end
        end,
        on_push = function(self) self.velocity = self.velocity + step end,
    })
end

local twins = {}
events.on("tick", function()
    for _, pair in ipairs(twins) do
        act(pair[2])
    end
end)

local function outcome(entity)
    local child = entity.child and vector.floor((entity.child.position - entity.origin) * 64 + vector.one / 2)
    local moved = vector.floor((entity.position - entity.origin) * 64 + vector.one / 2)
    return { entity.class, entity.act, entity.seen, moved, entity.velocity, child }
end

check.play(function()
    for _, kind in ipairs(kinds) do
        for name in pairs(acts) do
            local pair = {}
            for index, in_update in ipairs({ true, false }) do
                local origin = v(index * 16, 0, 16 + #twins * 8)
                pair[index] =
                    world.spawn(kind, { position = origin, origin = origin, act = name, in_update = in_update })
            end
            twins[#twins + 1] = pair
        end
    end
    check.ticks(4)
    for _, pair in ipairs(twins) do
        check.same(outcome(pair[1]), outcome(pair[2]))
    end
end)
