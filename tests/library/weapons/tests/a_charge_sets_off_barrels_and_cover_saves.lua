local bot = require("./_bot")
local notes = require("@notes")
require("@std/destructible")

local v = vector.create

events.on("killed", function(e, hit) notes.add(e.name, hit.attacker.name) end)

test("a charge sets off barrels and cover saves", function()
    world.spawn("floor")
    local e = bot(0, 4, { name = "sapper", items = { "std_charge", "std_charges 1" }, invulnerable = true })
    world.spawn("barrel", { name = "first", position = v(0, 1, -3) })
    world.spawn("barrel", { name = "second", position = v(0, 1, -9), blast_radius = 8, max_health = 1 })
    world.spawn("crate", { name = "crate", position = v(2, 1, -13), loot = { "money 20" } })
    world.spawn("floor", { position = v(-2, 2, -9), body = { size = v(0.5, 6, 30) } })
    local hidden = bot(-3, -9, {})
    e.intent.fire = true
    task.wait(2)
    test.equal({ world.count("barrel"), e:count_of("std_charges") }, { 2, 0 })
    e.intent.alt_fire = true
    task.wait(1)
    notes.expect("first sapper, second sapper, crate sapper")
    test.equal({ world.count("destructible"), hidden.health, world.all("pickup")[1].count }, { 0, 100, 20 })
end)
