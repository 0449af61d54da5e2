local bot = require("./_bot")
local notes = require("@notes")

data.add("gun", { like = "std_rifle", damage = 20, spread = 0, spread_growth = 0, falloff_start = 20, range = 60 })
data.add("wand", { kind = "weapon", strategy = "spell", word = "abra" })
require("@std/weapons").strategy("spell", { fire = function(shot) notes.add(shot.def.word) end })

test("damage follows head shots distance and a mods strategy", function()
    world.spawn("floor")
    local e, near, far = bot(0, 0, { weapon = "gun" }), bot(0, -10, {}), bot(40, 0, {})
    local wizard = bot(0, 9, { weapon = "wand" })
    task.wait(0.4)
    for _, point in ipairs({ e:aim_point(near), near:eye(), e:aim_point(far) }) do
        e:aim_at(point)
        e:discharge()
    end
    test.equal(near.health, 100 - 20 - 40)
    test.near(far.health, 100 - 15, 0.2)
    wizard:discharge()
    notes.expect("abra")
end)
