local check = require("@check")

local Bag = {}
Bag.__index = Bag
function Bag:size() return #self.items end

world.class("guard", {
    properties = { health = 100, awake = true, bag = setmetatable({ items = { "key" } }, Bag), name = "nameless" },
    stats = { strength = 3 },
    status = "on duty",
})

check.play(function()
    local route = { 1, 2 }
    local hurt, fresh = world.spawn("guard", { health = 50, awake = false, route = route }), world.spawn("guard")
    table.insert(hurt.bag.items, "coin")
    fresh.health = nil
    check.ticks(1)
    check.same({ hurt.health, hurt.awake, hurt.bag:size(), hurt.name }, { 50, false, 2, "nameless" })
    check.same({ fresh.health, fresh.awake, fresh.bag:size() }, { nil, true, 1 })
    check.same({ fresh.stats.strength, fresh.status }, { 3, "on duty" })
    assert(hurt.route == route)
    check.same(world.spawn("guard").bag:size(), 1)
end)
