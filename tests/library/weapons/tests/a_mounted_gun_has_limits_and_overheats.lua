local bot = require("./_bot")
require("@std/weapons/mounted")

local v = vector.create

test("a mounted gun has limits and overheats", function()
    world.spawn("floor")
    local gun = world.spawn("mounted_gun", { position = v(0, 0.5, 0) })
    local e, other = bot(0, 2, { weapon = "std_pistol" }), bot(8, -20, { weapon = "std_pistol", max_health = 5000 })
    gun:send("use", e)
    gun:send("use", other)
    test.equal({ gun.gunner == e, e.weapon.name, other.weapon.name }, { true, "std_machine_gun", "std_pistol" })
    test.equal({ gun:covers(other.position), gun:covers(v(0, 2, 20)) }, { true, false })
    e.aim = v(0, 3, 0)
    test.ticks(2)
    test.near(e.aim.y, 1.1)
    e.intent.fire = true
    for _ = 1, 270 do
        e:aim_at(other.position)
        test.ticks(1)
    end
    test.equal({ e.weapon.status, other.health < 4500 }, { "overheated", true })
    gun:send("use", e)
    test.equal({ e.weapon.name, e.stance ~= "seated", e.vehicle }, { "std_pistol", true })
    gun:send("use", e)
    test.equal(e.weapon.status, "overheated")
    e:kill()
    test.equal({ gun.gunner, e.parent, world.all("pickup")[1].item }, { [3] = "std_pistol" })
end)
