local siege = require("modes.single.siege")
local at = require("@outpost").places.island.at

local v = vector.create

---Skips the opening, and returns the hero.
---@return Entity
local function begin()
    test.ticks(4)
    test.hold("skip")
    assert(task.wait_for("outpost:chapter", 5), "the opening is not skipped")
    test.release("skip")
    return assert(test.player().entity)
end

---@return string[]
local function active_objectives()
    local keys = {}
    for _, objective in ipairs(test.player().shared.objectives) do
        if objective.status == "active" then keys[#keys + 1] = objective.key end
    end
    return keys
end

test("a dead hero comes back at the checkpoint with what they carried", { limit = 15 }, function()
    local hero = begin()
    hero:give("outpost_rifle")
    hero:teleport(at.medic.position + v(0, 1, 9))
    hero:kill()
    task.wait_for("outpost:came_back")
    task.wait(0.2)

    hero = assert(test.player().entity)
    test.equal({ hero.health, hero:count_of("outpost_rifle"), mod.shared.tally.death }, { 100, 1, 1 })
    test.near(hero.position, mod.shared.checkpoint, 5)
end)

for difficulty, taken in pairs({ easy = 10, hard = 40 }) do
    local options = { settings = { difficulty = difficulty }, limit = 15 }
    test("the difficulty scales what the hero takes: " .. difficulty, options, function()
        local dealt = begin():send("damage", { amount = 40, kind = "bullet" })
        test.equal(dealt, taken)
    end)
end

test("going straight to the camp skips the road and the lookout, for good", { limit = 15 }, function()
    begin():teleport(at.camp_south_gate.position + v(0, 2, 25))
    local chapter = task.wait_for("outpost:chapter")
    test.equal(chapter, "camp")
    task.wait(0.2)
    test.equal(active_objectives(), { "outpost:camp", "outpost:burn" })
    test.save_and_load()
    test.equal(active_objectives(), { "outpost:camp", "outpost:burn" })
end)

test("freeing the lighthouse leads to a duel and a reward", { limit = 15 }, function()
    local hero = begin()
    hero:teleport(v(-640, 13, 392))
    task.wait(1)
    for _, guard in ipairs(world.near(at.lighthouse.position, 40, "outpost:soldier")) do
        guard:kill()
    end
    task.wait(0.5)

    local chief = world.all("outpost:chief")[1]
    hero:teleport(chief.position + v(0, 0.5, -4))
    task.wait(0.2)
    chief:send("use", hero)
    task.wait(0.2)
    test.equal(#test.player().shared.turns.members, 2)

    chief:kill()
    task.wait(0.5)
    test.equal({ hero:count_of("std_vest"), mod.shared.tally.bonus }, { 1, 2 })
end)

test("a campaign that is begun again has none of the last one's storm", { limit = 20 }, function()
    begin():spawn_task(siege.escape)
    test.wait_until(function() return test.player().shared.storm end)
    game.set_mode("single")
    begin():kill()
    task.wait_for("outpost:came_back")
    task.wait(1.5)
    test.equal(test.player().shared.storm, nil)
end)
