local arena = require("./_arena")
local match = require("@std/match")
require("@std/match/flags")

local v = vector.create

test("a flag is taken dropped returned and captured", function()
    world.spawn("spawn_point", { position = v(0, 0, 40), radius = 3 })
    local ours = world.spawn("team_flag", { team = "red", position = v(-20, 0, 0) })
    local theirs = world.spawn("team_flag", { team = "blue", position = v(20, 0, 0), return_time = 1 })
    local rules = { class = "pawn", teams = { "red", "blue" }, size = 2, score_limit = 1, kill_score = 0 }
    rules.warm_up, rules.respawn_delay = 0, 0
    match.start(rules)
    local red, blue = match.members("red")[1], match.members("blue")[1]
    local function go(member, x)
        member.entity:teleport(v(x, 0.92, 0))
        task.wait(0.3)
        return ours.status .. " " .. theirs.status
    end
    task.wait_for("round_started")

    test.equal(go(red, 20), "home carried")
    go(red, 10)
    arena.kill(red, blue)
    task.wait(0.3)
    test.near(theirs.position, v(10, 0, 0), 0.5)
    test.equal(theirs.status, "dropped")
    task.wait(1)
    test.equal({ theirs.status, theirs.position }, { "home", v(20, 0, 0) })

    test.equal(go(blue, -20), "carried home")
    go(blue, 0)
    go(red, 20)
    test.equal({ go(red, -20), match.phase() }, { "carried carried", "play" })
    arena.kill(blue, red)
    test.equal(go(red, 0), "home carried")
    test.equal({ go(red, -20), match.team("red").score, match.phase() }, { "home home", 1, "over" })
end)
