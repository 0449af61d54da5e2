local check = require("@check")
local teams = require("@std/teams")

local v = vector.create

world.class("thing", {})
data.add("team_guards", { allies = "town", neutrals = { "deer", "crows" }, color = "#123456" })

check.play(function()
    local guard, stray = world.spawn("thing", { team = "guards" }), world.spawn("thing", { position = v(1, 0, 0) })
    check.same({ teams.relation(guard, "guards"), teams.relation("town", guard) }, { "ally", "ally" })
    check.same({ teams.relation(guard, "crows"), teams.relation(guard, stray) }, { "neutral", "neutral" })
    teams.set(stray, "wolves")
    assert(teams.are_enemies(guard, stray))
    teams.set_relation("town", "guards", "enemy")
    task.wait(0.2)
    assert(teams.are_enemies(guard, "town"))
    check.same({ teams.color("guards"), teams.members("wolves") }, { "#123456", { stray } })
    check.fails("unknown relation", function()
        teams.set_relation("a", "b", "pals" --[[@as any]])
    end)
end)
