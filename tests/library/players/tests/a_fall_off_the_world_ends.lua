local players = require("@std/players")
require("@std/vehicles")

local v = vector.create
local START, OVER_THE_EDGE = v(3, 0.92, 0), v(100, 1, 0)
world.class("floor", { body = { size = v(20, 1, 20) } })

---Returns a player's character that has just stepped off the floor.
---@param fields? table
---@return Entity
local function step_off(fields)
    world.spawn("floor", { position = v(0, -0.5, 0) })
    local hero = players.spawn(test.player(), nil, { position = START, fields = fields })
    task.wait(0.2)
    hero:teleport(OVER_THE_EDGE)
    return hero
end

test("one who falls off the world is put back unhurt", function()
    local hero = step_off()
    test.equal(task.wait_for("fell_out", 6), hero)
    task.wait(1)
    test.near({ hero.position, hero.health }, { START, 100 }, 0.05)

    test.player().respawn_position = v(-5, 1, 5)
    local car = world.spawn("car", { position = OVER_THE_EDGE })
    car:enter(hero)
    test.wait_until(function() return not hero.vehicle end, 8)
    car:destroy()
    task.wait(1)
    test.near(hero.position, v(-5, 0.92, 5), 0.05)
end)

test("a handler can kill one who falls off the world", function()
    events.on("fell_out", function(entity) entity:kill() end)
    local hero = step_off({ fall_limit = 10 })
    task.wait(2)
    assert(hero.dead and hero.position.y < -10)
end)

test("a long fall onto ground, and one with no limit, go on", function()
    local hero = step_off({ fall_damage = 0 })
    world.spawn("floor", { position = OVER_THE_EDGE - v(0, 301.5, 0) })
    test.wait_until(function() return hero.position.y < -298 and hero.grounded end, 15)

    hero.fall_limit = 0
    hero:teleport(OVER_THE_EDGE * 2)
    task.wait(6)
    assert(hero.position.y < -150)
end)
