local bot = require("./_bot")
local notes = require("@notes")

local v = vector.create

data.add("gun", { like = "std_rifle", reload_time = 0.3, draw_time = 0, hurt_aborts_reload = true })
events.on("reload_aborted", function(_, _, reason) notes.add(reason) end)
events.on("reload_finishing", function(e)
    if e.is_clumsy then e:abort_reload("fumble") end
end)

test("an aborted reload spends nothing", function()
    world.spawn("floor")
    local e = bot(0, 0, { items = { "gun", "std_pistol", "std_bullets 50" } })
    e.weapon.loaded = 5
    for _, interrupt in ipairs({
        function() e:send("damage", { amount = 1 }) end,
        function()
            e.intent.sprint, e.intent.move = true, v(0, 1, 0)
        end,
        function() e.is_clumsy = true end,
        function() return e:equip("std_pistol") and e:equip("gun") end,
    }) do
        test.ticks(3)
        test.equal(e:reload(), true)
        test.ticks(5)
        interrupt()
        task.wait(0.4)
        test.equal({ e.weapon.status, e:ammo() }, { "ready", 5, 50 })
    end
    notes.expect("hurt, sprint, fumble, switch")
    e.is_clumsy = false
    e:reload()
    task.wait(0.4)
    test.equal({ e:ammo() }, { 30, 25 })
end)
