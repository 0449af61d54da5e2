local check = require("@check")
local objectives = require("@std/objectives")

world.class("thing", {})
events.on("objective_ended", function(objective, status) check.note(objective.id, status) end)

check.play(function()
    task.wait()
    local player = game.players()[1]
    player:possess(world.spawn("thing", { team = "blue" }))
    local eggs = objectives.add("eggs", { text = "Find eggs", count = 3 })
    objectives.add("theirs", { team = "red" })
    eggs:advance(2)
    check.same({ #player.shared.objectives, player.shared.objectives[1].progress, eggs:wait(0.1) }, { 1, 2 })
    eggs:advance(5)
    eggs:fail()
    check.same({ eggs.status, eggs.progress }, { "done", 3 })
    check.noted("eggs done")

    local began = game.time
    check.same(objectives.run("hurry", { seconds = 0.5 }), "failed")
    check.near(game.time - began, 0.5, 0.11)
    check.same(objectives.run("hold", { seconds = 0.2, survive = true }), "done")

    local near, far = world.spawn("thing"), world.spawn("thing", { name = "far", position = vector.create(5000, 0, 0) })
    local hunt, guard = objectives.add("hunt", { defeat = { near, "far" } }), objectives.add("guard", { protect = far })
    near.dead = true
    task.wait(0.2)
    check.same({ hunt.progress, guard.status }, { 1, "active" })
    check.same(player.shared.objectives[4].marks, { { entity = far, position = far.position } })
    far:destroy()
    check.same({ hunt:wait(), guard:wait() }, { "done", "failed" })

    local go = objectives.add("go", { at = { 20, 0, 0 }, reach = 3 })
    check.same(go:wait(0.2), nil)
    player.entity.position = vector.create(18, 0, 0)
    check.same(go:wait(), "done")

    check.fails("has no option `cuont`", function() objectives.add("bad", { cuont = 1 }) end)
    check.fails("`seconds` of objective `bad` must be", function() objectives.add("bad", { seconds = -1 }) end)
    check.fails("no entity is named `nobody`", function() objectives.add("bad", { defeat = "nobody" }) end)
    check.same(objectives.get("bad"), nil)
end)
