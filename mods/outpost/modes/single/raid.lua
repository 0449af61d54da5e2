-- The first half of the story: the road, the lookout, and the camp.

local cast = require("./cast")
local guide = require("./guide")
local hero = require("./hero")
local objectives = require("@std/objectives")
local sequences = require("@std/sequences")
local island = require("../../world/places").island

local at, roads = island.at, island.roads
local tuning = assert(data.get("outpost_campaign"))
-- Metres from the roadblock at which it is announced, and from the camp at which it is too late to scout.
local WARNING, TOO_NEAR = 190, 65

local raid = {}

---@param entities Entity[]
---@return integer
local function standing(entities)
    local count = 0
    for _, entity in ipairs(entities) do
        if entity.alive and not entity.dead then count = count + 1 end
    end
    return count
end

local function drive()
    local jeep, block = assert(world.find("jeep")), at.roadblock.position
    local guards = cast.garrison("roadblock")
    cast.put("barrel", "roadblock_barrel", 0.5)
    guide.chapter("road")
    hero.checkpoint(roads.coast[2], roads.coast[3])

    local goal = guide.objective("jeep", { at = jeep })
    sequences.wait_until(function() return hero.get().vehicle or hero.distance(at.village.position) > 120 end)
    goal:complete()

    guide.route(guide.stretch(roads.coast, at.car.position, roads.lookout[1]), roads.lookout)
    guide.radio("road")
    goal = guide.objective("road", { at = block })
    sequences.wait_until(function() return hero.distance(block) < WARNING or hero.get().position.x > block.x end)
    goal:remove()

    local index = guide.nearest(roads.coast, block)
    hero.checkpoint(roads.coast[index - 6], roads.coast[index - 5])
    guide.radio("roadblock")
    goal = guide.objective("roadblock", { at = block })
    sequences.wait_until(function() return standing(guards) == 0 or hero.get().position.x > block.x + 40 end)
    goal:complete()

    hero.checkpoint(roads.coast[index + 7], roads.coast[index + 8])
    guide.radio("lookout")
    guide.objective("lookout", { at = at.lookout.position, reach = 9 }):wait()
end

local function scout()
    guide.chapter("scout")
    guide.route()
    hero.checkpoint(roads.lookout[#roads.lookout], at.lookout.position)
    guide.radio("scout")
    local goal = guide.objective("scout", { at = at.camp.position, count = tuning.to_mark })
    while goal.status == "active" do
        goal:set({ progress = math.min(mod.shared.tally.marked, tuning.to_mark) })
        task.wait(0.25)
    end
    task.wait(2)
end

---Sees the hero to the camp. One who goes straight there, or starts the fight early, skips the rest.
---@param raiders Entity[]
function raid.approach(raiders)
    sequences.race(function()
        drive()
        scout()
    end, function()
        sequences.wait_until(
            function() return hero.distance(at.camp.position) < TOO_NEAR or standing(raiders) < #raiders - 2 end
        )
    end)
    for _, goal in ipairs(objectives.active()) do
        if not goal.optional then goal:remove() end
    end
end

---Waits until all are dead, and points out the last few.
---@param goal Objective
---@param raiders Entity[]
local function mop_up(goal, raiders)
    sequences.wait_until(function() return standing(raiders) <= tuning.stragglers end)
    goal:set({ at = raiders })
    goal:wait()
end

---@param raiders Entity[]
function raid.take_camp(raiders)
    guide.chapter("camp")
    guide.route()
    hero.checkpoint(roads.lookout[#roads.lookout], at.lookout.position)
    hero.give(tuning.stash)
    hero.get():equip("outpost_firebomb")
    guide.radio("plan-1", "plan-2")
    local goal = guide.objective("camp", { at = at.camp.position, defeat = raiders })
    local burn = guide.objective("burn", { at = at.dry_grass.position, optional = true })
    local watch = hero.get():spawn_task(function()
        sequences.wait_for("caught_fire", function(thing) return thing:is_a("tent") or thing:is_a("hut") end)
        burn:complete()
    end)
    mop_up(goal, raiders)
    watch:cancel()
    if burn.status == "active" then burn:remove() end
end

return raid
