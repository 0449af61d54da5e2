local bot = require("./_bot")

local model = require("@std/humanoid").model()

events.on("damaged", function(e, _, taken) table.insert(e.taken, math.round(taken)) end)

test("a combo goes by notifies or timers and a guard stops it", function()
    world.spawn("floor")
    local targets = {}
    for index = 1, 4 do
        local e = bot(index * 10, 0, { weapon = "std_sword", model = index == 1 and model or nil })
        targets[index] = bot(index * 10, -1.5, { weapon = "std_sword", max_health = 500, taken = {} })
        targets[index]:face(index == 4 and 0 or math.pi)
        e.intent.fire, targets[index].intent.alt_fire = true, index > 2
    end
    task.wait(1.8)
    test.equal(targets[1].taken, { 30, 30, 54 })
    test.equal(targets[2].taken, { 30, 30, 54 })
    test.equal(targets[3].taken, { 6, 6, 11 })
    test.equal(targets[4].taken, { 30, 30, 54 })
end)
