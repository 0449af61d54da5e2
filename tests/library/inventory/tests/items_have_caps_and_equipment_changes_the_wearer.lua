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

data.add("plate", { like = "std_vest", modifiers = { armor = 5 } })

test("items have caps and equipment changes the wearer", function()
    world.spawn("floor")
    local e = bot(0, 0, { items = { "std_vest", "std_medkit 2", "plate" } })
    test.equal({ e:give("std_bullets", 500), e:give("std_bullets"), e:take("std_bullets", 241) }, { 240, 0, false })
    test.equal({ e:use_item("std_medkit"), e:send("damage", { amount = 100, kind = "blast" }) }, { false, 68 })
    test.equal({ e:use_item("std_medkit"), e.health, e:count_of("std_medkit") }, { true, 92, 1 })
    e:equip("plate")
    test.ticks(5)
    test.equal(e.armor, 5)
    e:take("plate")
    test.equal(e.armor, 0)
    test.errors(function() e:give("std_riffle") end, "there is no item `std_riffle`")
    test.errors(function() e:take("money", -5) end, "not negative")
end)
