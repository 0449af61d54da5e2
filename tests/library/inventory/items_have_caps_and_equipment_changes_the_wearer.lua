local check = require("@check")
require("@std/character")
require("@std/inventory")
require("@std/life")

local v = vector.create

world.class("floor", { body = { size = v(400, 1, 400) } })
world.class("bot", { components = { "character", "life", "armed", "inventory" } })

local function bot(x, z, fields)
    fields.position = v(x, 1.41, z)
    return world.spawn("bot", fields)
end

data.add("plate", { like = "std_vest", modifiers = { armour = 5 } })

check.play(function()
    world.spawn("floor")
    local e = bot(0, 0, { items = { "std_vest", "std_medkit 2", "plate" } })
    check.same({ e:give("std_bullets", 500), e:give("std_bullets"), e:take("std_bullets", 241) }, { 240, 0, false })
    check.same({ e:use_item("std_medkit"), e:send("damage", { amount = 100, kind = "blast" }) }, { false, 68 })
    check.same({ e:use_item("std_medkit"), e.health, e:count_of("std_medkit") }, { true, 92, 1 })
    e:equip("plate")
    check.ticks(5)
    check.same(e.armour, 5)
    e:take("plate")
    check.same(e.armour, 0)
    check.fails("there is no item `std_riffle`", function() e:give("std_riffle") end)
    check.fails("not negative", function() e:take("money", -5) end)
end)
