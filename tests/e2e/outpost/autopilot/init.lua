-- A plan for each objective. It starts afresh when the objective changes, and after a death.

local hands = require("./hands")
local at = require("@outpost").places.island.at

local v = vector.create

local function shared() return mod.find("outpost").shared end

local function board()
    while not hands.hero().vehicle do
        for _, jeep in ipairs(world.near(hands.hero().position, 150, "outpost:jeep")) do
            if not (jeep.dead or hands.hero().vehicle) then hands.use(jeep) end
        end
        hands.beat()
    end
end

---Drives along the arrows on the road.
local function follow()
    local route = shared().route
    if hands.distance(route[#route]) < 30 then return end
    if hands.hero().mounted_gun then hands.get_out() end
    board()
    hands.drive(route)
end

local function hunt()
    hands.get_out()
    while true do
        local nearest = hands.raiders(300)[1]
        if nearest and not hands.fight() then hands.stride(nearest.position, 2) end
        hands.beat()
    end
end

local plans = { jeep = board, road = follow, roadblock = follow, ["return"] = follow, ["second-wave"] = hunt }

function plans.lookout()
    follow()
    hands.walk(at.lookout.position, 2)
end

function plans.scout()
    hands.walk(at.lookout.position + v(4, 0, -1), 1)
    hands.tap("binoculars")
    while true do
        for _, raider in ipairs(hands.raiders(200)) do
            hands.face(raider:eye())
            task.wait(0.3)
        end
        hands.beat()
    end
end

function plans.camp()
    local hero = hands.hero()
    if hero.scouting then hands.tap("binoculars") end
    if hero:count_of("outpost_firebomb") == 4 then
        hands.walk(at.dry_grass.position + v(-8, 0, 14), 3)
        hands.face(at.dry_grass.position + v(14, 0, 0))
        hands.tap("gadget")
        task.wait(0.5)
    end
    hands.walk(at.camp_south_gate.position + v(-24, 0, 16), 4)
    hands.walk(at.camp_south_gate.position, 3)
    hunt()
end

function plans.loot() hands.use(world.find("strongbox")) end

function plans.trade()
    follow()
    hands.use(world.find("trader"))
    hands.tap("shop_buy")
end

function plans.prepare()
    hands.use(world.find("east gun"))
    hands.face(at.camp_east_gate.position + v(0, 1.5, 0))
end

plans["first-wave"] = function()
    local quiet_since = game.time
    while hands.hero().mounted_gun and game.time < quiet_since + 15 do
        local target = hands.target()
        if target and not hands.hero().mounted_gun:covers(target.position) then break end
        if hands.fight() then quiet_since = game.time end
        hands.beat()
    end
    hunt()
end

function plans.boat()
    follow()
    hands.walk(at.jetty.position, 1)
    hands.use(world.find("boat"))
end

function plans.sail() hands.drive({ at.open_sea.position }) end

function plans.skip() hands.hold("skip", true) end

---Returns the name of what is to be done now.
---@param player Player
---@return string?
local function situation(player)
    if player.shared.cutscene then return not shared().chapter and "skip" or nil end
    if not player.entity or player.entity.dead then return nil end
    for _, objective in ipairs(player.shared.objectives or {}) do
        if objective.status == "active" and not objective.optional then return objective.key:match(":(.*)") end
    end
    return nil
end

local doing, plan

events.on("tick", function()
    local player = game.players()[1]
    local now = player and situation(player)
    if now == doing or game.tick % hands.BEAT ~= 0 then return end
    if plan then plan:cancel() end
    hands.let_go()
    doing = now
    plan = now
        and task.spawn(function()
            if player.shared.shop then hands.tap("shop_close") end
            plans[now]()
        end)
end)

events.on("objective_ended", function(objective, status)
    if status == "done" then print(objective.id) end
end)
events.on("outpost:won", function() print("won") end)
