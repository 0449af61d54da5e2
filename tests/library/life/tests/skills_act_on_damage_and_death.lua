local notes = require("@notes")
local life = require("@std/life")

local v = vector.create

world.class("beast", { components = { "life" } })
life.effect("howl", { die = function(_, skill) notes.add(skill.word) end, kill = notes.adding("gloats") })
data.add("skill_howl", { effect = "howl", word = "awoo" })

test("skills act on damage and death", function()
    local bat = world.spawn("beast", { skills = { "skill_vampire", "skill_howl" }, max_health = 100, health = 50 })
    local boar = world.spawn(
        "beast",
        { position = v(2, 0, 0), skills = { "skill_thorns", "skill_fireproof", "skill_second_wind", "skill_howl" } }
    )
    test.equal(boar:send("damage", { amount = 40, kind = "fire" }), 0)
    boar:send("damage", { amount = 40, kind = "melee", attacker = bat })
    test.equal({ bat.health, boar.health }, { 50 - 20 + 10, 60 })
    boar:send("damage", { amount = 999, attacker = bat })
    test.equal({ boar.dead, boar.health }, { false, 25 })
    task.wait(0.2)
    boar:send("damage", { amount = 999, attacker = bat })
    notes.expect("awoo, gloats")
    test.errors(function() life.effect("bad", { on_die = print }) end, "unknown moment `on_die`")
end)
