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

data.add(
    "gun",
    { like = "std_rifle", wear = 0.125, jam_wear = 0.5, jam_chance = 100, reload_time = 0.1, draw_time = 0 }
)

check.play(function()
    world.spawn("floor")
    local e = bot(0, 0, { items = { "gun", "std_repair_kit" } })
    check.ticks(2)
    for _ = 1, 5 do
        check.same(e:discharge(), true)
    end
    check.same({ e:discharge(), e.weapon.status, e.weapon.loaded }, { false, "jammed", 25 })
    e:reload()
    task.wait(0.2)
    check.same(e.weapon.status, "ready")
    e.weapon.wear = 0.5
    e:weapon_def().wear = 0.5
    e:discharge()
    check.same({ e.weapon.status, e:discharge(), e:reload() }, { "broken", false, false })
    check.same({ e:use_item("std_repair_kit"), e.weapon.status, e:count_of("std_repair_kit") }, { true, "ready", 0 })
end)
