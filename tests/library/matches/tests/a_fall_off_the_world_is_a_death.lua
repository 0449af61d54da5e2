local match = require("@std/match")

world.class("pawn", { components = { "character", "life" }, properties = { fall_limit = 5 } })

test("a fall off the world is a death", function()
    match.start({ class = "pawn", warm_up = 0 })
    local member = match.join(test.player())
    local _, hit = task.wait_for("killed", 5)
    test.equal({ hit.kind, member.deaths }, { "fall", 1 })
end)
