local bot = require("./_bot")

local v = vector.create

test("the dead drop what others pick up", function()
    world.spawn("floor")
    local victim = bot(0, 0, { items = { "std_shotgun", "std_shells 20" }, money = 35, loot = { "std_medkit" } })
    victim.weapon.wear = 0.25
    victim:kill()
    test.equal(world.count("pickup"), 4)
    local looter = bot(0, 0, { picks_up = true, items = { "std_shells 37" } })
    task.wait(0.3)
    test.equal({ looter.money, looter.weapon.wear, looter:count_of("std_medkit") }, { 35, 0.25, 1 })
    test.equal({ looter:count_of("std_shells"), world.count("pickup"), world.all("pickup")[1].count }, { 40, 1, 5 })
    victim:revive(v(20, 1.5, 0))
    test.equal({ victim.weapon.name, victim.money }, { "std_shotgun", 0 })
end)
