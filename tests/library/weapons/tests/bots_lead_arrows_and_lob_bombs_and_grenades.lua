local bot = require("./_bot")

local v = vector.create

data.add("bow", { like = "std_bow", spread = 0 })
data.add("mortar", { like = "std_mortar", spread = 0 })
events.on("exploded", function(center, _, attacker) attacker.landed = center end)

test("bots lead arrows and lob bombs and grenades", function()
    world.spawn("floor")
    local archer, runner = bot(0, 0, { items = { "bow", "std_arrows 1" } }), bot(0, -40, {})
    local gunner, thrower = bot(100, 0, { weapon = "mortar" }), bot(-100, 0, { items = { "std_grenade" } })
    world.spawn("floor", { position = v(100, 2, -20), body = { size = v(10, 6, 1) } })
    runner:move_toward(v(1, 0, 0))
    gunner:aim_at(gunner:aim_point(v(100, 0.5, -35)))
    archer.intent.fire, gunner.intent.fire = true, true
    test.equal(thrower:use_item("std_grenade", v(-100, 0.5, -15)), true)
    for _ = 1, 280 do
        archer:aim_at(archer:aim_point(runner))
        test.ticks(1)
    end
    test.equal({ runner.health, archer.weapon.status }, { 35, "empty" })
    test.near(gunner.landed, v(100, 0.5, -35), 0.5)
    test.near(thrower.landed, v(-100, 0.5, -17), 3)
end)
