local check = require("@check")
local skills = require("@std/life/skills")
require("@std/life")

local v = vector.create

world.class("beast", { components = { "life" } })
skills.effect("howl", { die = function(_, skill) check.note(skill.word) end, kill = check.noting("gloats") })
data.add("skill_howl", { effect = "howl", word = "awoo" })

check.play(function()
    local bat = world.spawn("beast", { skills = { "skill_vampire", "skill_howl" }, max_health = 100, health = 50 })
    local boar = world.spawn(
        "beast",
        { position = v(2, 0, 0), skills = { "skill_thorns", "skill_fireproof", "skill_second_wind", "skill_howl" } }
    )
    check.same(boar:send("damage", { amount = 40, kind = "fire" }), 0)
    boar:send("damage", { amount = 40, kind = "melee", attacker = bat })
    check.same({ bat.health, boar.health }, { 50 - 20 + 10, 60 })
    boar:send("damage", { amount = 999, attacker = bat })
    check.same({ boar.dead, boar.health }, { false, 25 })
    task.wait(0.2)
    boar:send("damage", { amount = 999, attacker = bat })
    check.noted("awoo, gloats")
    check.fails("unknown moment `on_die`", function() skills.effect("bad", { on_die = print }) end)
end)
