local teams = require("@std/teams")

local v = vector.create

world.class("thing", {})
data.add("team_guards", { allies = "town", neutrals = { "deer", "crows" }, color = "#123456" })

test("teams relate by data and by play", function()
    local guard, stray = world.spawn("thing", { team = "guards" }), world.spawn("thing", { position = v(1, 0, 0) })
    test.equal({ teams.relation(guard, "guards"), teams.relation("town", guard) }, { "ally", "ally" })
    test.equal({ teams.relation(guard, "crows"), teams.relation(guard, stray) }, { "neutral", "neutral" })
    teams.set(stray, "wolves")
    assert(teams.are_enemies(guard, stray))
    teams.set_relation("town", "guards", "enemy")
    task.wait(0.2)
    assert(teams.are_enemies(guard, "town"))
    test.equal({ teams.color("guards"), teams.members("wolves") }, { "#123456", { stray } })
    test.errors(function()
        teams.set_relation("a", "b", "pals" --[[@as any]])
    end, "unknown relation")
end)
