local check = require("@check")
local limiter = require("@std/limiter")

local shells = limiter.new("shells", { count = 3, age = 0.25 })

world.class("eye", {})
world.class("shell", { on_destroy = function(self) check.note(self.name) end })

---@param name string
---@return Entity
local function drop(name)
    check.ticks(1)
    return shells:add(world.spawn("shell", { name = name, position = vector.create(5000, 0, 0) }))
end

check.play(function()
    world.add_observer(world.spawn("eye"))
    local a, b, c = drop("a"), drop("b"), drop("c")
    assert(not a.online)
    b:destroy()
    local d = drop("d")
    check.noted("b")
    check.same(shells:count(), 3)

    shells:add(a)
    drop("e")
    assert(not c.alive)
    check.noted("c")

    shells:remove(d)
    check.ticks(14)
    check.noted("")
    check.ticks(1)
    check.noted("a")
    check.ticks(5)
    check.noted("e")
    check.same({ shells:count(), d.alive }, { 0, true })

    drop("f")
    drop("g")
    shells:trim(0)
    check.noted("f, g")
    check.fails("needs a name and limits", function() limiter.new("none", {}) end)
    check.fails("`age` must be 0 or more", function() limiter.new("odd", { age = "long" }) end)
end)
