local bot = require("./_bot")

data.add(
    "gun",
    { like = "std_rifle", wear = 0.125, jam_wear = 0.5, jam_chance = 100, reload_time = 0.1, draw_time = 0 }
)

test("wear jams and breaks a gun until it is repaired", function()
    world.spawn("floor")
    local e = bot(0, 0, { items = { "gun", "std_repair_kit" } })
    test.ticks(2)
    for _ = 1, 5 do
        test.equal(e:discharge(), true)
    end
    test.equal({ e:discharge(), e.weapon.status, e.weapon.loaded }, { false, "jammed", 25 })
    e:reload()
    task.wait(0.2)
    test.equal(e.weapon.status, "ready")
    e.weapon.wear = 0.5
    e:weapon_def().wear = 0.5
    e:discharge()
    test.equal({ e.weapon.status, e:discharge(), e:reload() }, { "broken", false, false })
    test.equal({ e:use_item("std_repair_kit"), e.weapon.status, e:count_of("std_repair_kit") }, { true, "ready", 0 })
end)
