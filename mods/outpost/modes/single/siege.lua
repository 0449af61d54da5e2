-- The second half of the story: the trader, the counter-attack, and the boat.

local cast = require("./cast")
local climate = require("@std/climate")
local guide = require("./guide")
local hero = require("./hero")
local items = require("@std/items")
local sequences = require("@std/sequences")
local storms = require("@std/storms")
local island = require("../../world/places").island

local v = vector.create
local at, roads = island.at, island.roads
local tuning = assert(data.get("outpost_campaign"))
local CAMP, SOUTH_GATE = at.camp.position, at.camp_south_gate.position
-- The point of the road from the base at which the first wave gathers, out of sight of the camp.
local RALLY = 4

local siege = {}

---@param spawns string[]
---@param position vector
---@return Entity
local function muster(spawns, position)
    return world.spawn("squad", { team = "raiders", spawns = spawns, position = position, alarm_range = 0 })
end

---Sends the first wave down the road from the raiders' base, and returns its squad.
---@return Entity
function siege.march()
    local squad = muster(tuning.first_wave, roads.base[#roads.base - 10])
    squad:spawn_task(function()
        sequences.wait_until(function() return #squad:members() == #tuning.first_wave end, 5)
        for index = #roads.base - 13, RALLY, -3 do
            squad:order({ goal = "go_to", to = roads.base[index], radius = 7, pace = "sprint", queue = true })
        end
    end)
    return squad
end

---@param buyer Entity
---@return boolean
local function has_good_gun(buyer)
    for _, name in ipairs(tuning.good_guns) do
        if buyer:count_of(name) > 0 then return true end
    end
    return false
end

function siege.trade()
    local box = assert(world.find("strongbox"))
    guide.chapter("trade")
    hero.checkpoint(SOUTH_GATE + v(0, 0, -14), SOUTH_GATE)
    hero.supply_jeep(SOUTH_GATE + v(0, 0, -14), math.pi)
    climate.set_weather("outpost_gloom", 90)
    if box.use_label then
        guide.radio("loot")
        local goal = guide.objective("loot", { at = box })
        sequences.wait_until(function() return not box.use_label end)
        goal:complete()
    end

    if not has_good_gun(hero.get()) then
        guide.radio("trade")
        guide.route(guide.stretch(roads.coast, SOUTH_GATE, at.trader.position))
        local goal = guide.objective("trade", { at = at.trader_keeper.position })
        -- One who has spent it all on other things gets a gun on credit.
        local gun = items.need(tuning.good_guns[1])
        sequences.wait_until(function()
            local buyer = hero.get()
            return has_good_gun(buyer) or buyer.money < gun.price and hero.distance(at.trader.position) < 8
        end)
        if not has_good_gun(hero.get()) then hero.get():give(gun.name) end
        goal:complete()
    end
    local buyer = hero.get()
    for index = #tuning.good_guns, 1, -1 do
        if buyer:count_of(tuning.good_guns[index]) > 0 then buyer:equip(tuning.good_guns[index]) end
    end
    hero.give(tuning.gift)
end

---Has a squad come in by a gate and hunt the hero, and returns its members.
---@param squad Entity
---@param gate vector
---@return Entity[]
local function attack(squad, gate)
    squad:order({ goal = "go_to", to = gate, radius = 6, pace = "sprint", fight = "moving" })
    squad:order({ goal = "attack", to = hero.get(), queue = true })
    sound.play("sounds/alarm.ogg", { volume = 0.5, subtitle = "outpost-heard-alarm" })
    return squad:members()
end

---@param first Entity The squad of the first wave.
function siege.hold(first)
    guide.radio("return")
    guide.route(guide.stretch(roads.coast, at.trader.position, CAMP))
    guide.objective("return", { at = CAMP, reach = 24 }):wait()

    guide.chapter("hold")
    guide.route()
    guide.radio("prepare-1", "prepare-2")
    local gun = world.find("east gun")
    guide.objective("prepare", { at = gun, seconds = tuning.time_to_prepare, survive = true }):wait()

    local music = sound.play("sounds/music.ogg", { group = "music", loop = true, volume = 0.5 })
    local wave = attack(first, at.camp_east_gate.position)
    guide.radio("first-wave")
    if wave[1] then guide.objective("first-wave", { defeat = wave }):wait() end

    local second = muster(tuning.second_wave, roads.coast[#roads.coast - 6])
    guide.radio("second-wave")
    sequences.wait_until(function() return #second:members() == #tuning.second_wave end, 5)
    guide.objective("second-wave", { defeat = attack(second, SOUTH_GATE) }):wait()
    music:stop(3)
end

---Returns the boat, once the hero is out at sea in it.
---@return Entity
function siege.escape()
    local boat =
        cast.put("launch", "boat", 0.3, { name = "boat", marker = "boat", invulnerable = true, has_roof = true })
    guide.chapter("escape")
    hero.checkpoint(CAMP + v(8, 0, 0), at.camp_east_gate.position)
    hero.supply_jeep(CAMP + v(8, 0, 0), -math.pi / 2)
    cast.garrison("cove")
    guide.radio("storm")
    guide.route(roads.cove)

    local storm = assert(data.get("outpost_storm"))
    storms.start(storm)
    -- A handler would outlast the mode, which a task of an entity does not.
    local reprieve = boat:spawn_task(function()
        while task.wait_for("outpost:came_back") do
            storms.start(storm)
        end
    end)
    while hero.get().vehicle ~= boat or hero.distance(at.open_sea.position) > at.open_sea.radius * 2 do
        local is_aboard = hero.get().vehicle == boat
        local goal =
            guide.objective(is_aboard and "sail" or "boat", { at = is_aboard and at.open_sea.position or boat })
        sequences.wait_until(function()
            if (hero.get().vehicle == boat) ~= is_aboard then return true end
            return is_aboard and hero.distance(at.open_sea.position) <= at.open_sea.radius * 2
        end)
        goal:remove()
    end
    reprieve:cancel()
    guide.route()
    return boat
end

return siege
