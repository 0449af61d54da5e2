-- Small things that can be pushed or broken.

local things = require("../looks/things")

local v = vector.create
local DEBRIS_TIME = 10
-- Metres a second at which something heavy goes through.
local RAM_SPEED = 5

world.component("breakable", {
    properties = { sturdiness = 40 },
    on_damage = function(self, hit)
        self.sturdiness = self.sturdiness - hit.amount
        if self.sturdiness <= 0 then self:break_up(hit.point or self.position) end
    end,
    on_collision = function(self, other)
        if self.alive and other.alive and other.driver and vector.magnitude(other.velocity) > RAM_SPEED then
            self:break_up(other.position)
        end
    end,

    ---@param self Entity
    ---@param origin vector
    break_up = function(self, origin)
        for _, piece in ipairs(self:shatter({ speed = 4, origin = origin })) do
            piece:after(DEBRIS_TIME, piece.destroy, piece)
        end
    end,
})

---Declares a class whose boxes are both its body and its model.
---@param name string
---@param parts table[]
---@param mass? number
local function breakable(name, parts, mass)
    for index, part in ipairs(parts) do
        part.name = "piece_" .. index
    end
    local body = { kind = mass and "dynamic" or "static", mass = mass, parts = parts }
    world.class(name, { components = { "breakable" }, body = body, model = { far = 200, parts = parts } })
end

breakable("crate", things.crate().parts, 30)
breakable("fence", {
    { color = "#6a4e36", size = v(0.14, 1.2, 0.14), offset = v(-1.35, 0.55, 0) },
    { color = "#6a4e36", size = v(0.14, 1.2, 0.14), offset = v(1.35, 0.55, 0) },
    { color = "#b08c5c", size = v(3, 0.16, 0.05), offset = v(0, 0.92, 0.1) },
    { color = "#a07c50", size = v(3, 0.16, 0.05), offset = v(0, 0.48, 0.1) },
})
breakable("barrier", {
    { color = "#565c62", size = v(0.14, 0.9, 0.6), offset = v(-1.2, 0.45, 0) },
    { color = "#565c62", size = v(0.14, 0.9, 0.6), offset = v(1.2, 0.45, 0) },
    { color = "#d8402c", size = v(0.95, 0.3, 0.08), offset = v(-0.95, 1.05, 0) },
    { color = "#f0e9da", size = v(0.95, 0.3, 0.08), offset = v(0, 1.05, 0) },
    { color = "#d8402c", size = v(0.95, 0.3, 0.08), offset = v(0.95, 1.05, 0) },
})

world.class("barrel", {
    body = { kind = "dynamic", shape = "cylinder", radius = 0.34, height = 0.95, mass = 40 },
    model = things.barrel("#4c7c98"),
})
