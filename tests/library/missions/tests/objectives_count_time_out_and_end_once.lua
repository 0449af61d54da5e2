local notes = require("@notes")
local objectives = require("@std/objectives")

world.class("thing", {})
events.on("objective_ended", function(objective, status) notes.add(objective.id, status) end)

test("objectives count time out and end once", function()
    task.wait()
    local player = game.players()[1]
    player:possess(world.spawn("thing", { team = "blue" }))
    local eggs = objectives.add("eggs", { text = "Find eggs", count = 3 })
    objectives.add("theirs", { team = "red" })
    eggs:advance(2)
    test.equal({ #player.shared.objectives, player.shared.objectives[1].progress, eggs:wait(0.1) }, { 1, 2 })
    eggs:advance(5)
    eggs:fail()
    test.equal({ eggs.status, eggs.progress }, { "done", 3 })
    notes.expect("eggs done")

    local began = game.time
    test.equal(objectives.run("hurry", { seconds = 0.5 }), "failed")
    test.near(game.time - began, 0.5, 0.11)
    test.equal(objectives.run("hold", { seconds = 0.2, survive = true }), "done")

    local near, far = world.spawn("thing"), world.spawn("thing", { name = "far", position = vector.create(5000, 0, 0) })
    local hunt, guard = objectives.add("hunt", { defeat = { near, "far" } }), objectives.add("guard", { protect = far })
    near.dead = true
    task.wait(0.2)
    test.equal({ hunt.progress, guard.status }, { 1, "active" })
    test.equal(player.shared.objectives[4].marks, { { entity = far, position = far.position } })
    far:destroy()
    test.equal({ hunt:wait(), guard:wait() }, { "done", "failed" })

    local go = objectives.add("go", { at = { 20, 0, 0 }, reach = 3 })
    test.equal(go:wait(0.2), nil)
    player.entity.position = vector.create(18, 0, 0)
    test.equal(go:wait(), "done")

    test.errors(function() objectives.add("bad", { cuont = 1 }) end, "has no option `cuont`")
    test.errors(function() objectives.add("bad", { seconds = -1 }) end, "`seconds` of objective `bad` must be")
    test.errors(function() objectives.add("bad", { defeat = "nobody" }) end, "no entity is named `nobody`")
    test.equal(objectives.get("bad"), nil)
end)
