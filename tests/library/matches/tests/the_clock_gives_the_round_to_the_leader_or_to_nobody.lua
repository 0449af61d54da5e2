local notes = require("@notes")
local match = require("@std/match")

local v = vector.create
world.class("floor", { body = { size = v(200, 1, 200) } })
world.class("pawn", { components = { "character", "life" } })

local function kill(victim, killer) victim.entity:kill({ amount = 1, attacker = killer and killer.entity }) end

test("the clock gives the round to the leader or to nobody", function()
    world.spawn("floor", { position = v(0, -0.5, 0) })
    events.on("round_ended", notes.add)
    match.start({ class = "pawn", size = 3, warm_up = 0, time_limit = 1, pause = 0 })
    local members = match.members()
    task.wait_for("round_ended")
    task.wait_for("round_started")
    kill(members[1], members[2])
    kill(members[3], members[3])
    test.equal({ members[2].score, members[3].score }, { 1, -1 })
    task.wait(1.05)
    notes.expect("nil std-match-by-time, " .. members[2].team .. " std-match-by-time")
end)
