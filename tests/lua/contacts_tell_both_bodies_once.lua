local check = require("@check")

local v = vector.create

local function touch(self, other, contact)
    check.note(self.name, other.name, math.round(contact.normal.y) + 0)
    check.near(contact.point.y, 0.5, 0.15)
end

world.class("floor", { body = { size = v(20, 1, 20) }, on_collision = touch })
world.class("ball", { body = { kind = "dynamic", shape = "sphere" }, on_collision = touch })
world.class("walker", { body = { kind = "character", shape = "capsule", height = 1.2 }, on_collision = touch })

check.play(function()
    world.spawn("floor", { name = "floor" })
    for index, class in ipairs({ "ball", "walker" }) do
        world.spawn(class, { name = class, position = v(index * 3, 1.2, 0), velocity = v(0, -4, 0) })
        check.ticks(10)
        check.noted("floor " .. class .. " -1, " .. class .. " floor 1")
    end
    check.near(world.find("ball").position.y, 1, 0.03)
    assert(world.find("walker").grounded)
end)
