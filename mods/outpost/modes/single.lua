-- The campaign. Its story is one task, so a save holds it at any line. Its numbers are in data/campaign.toml.

local cast = require("./single/cast")
local climate = require("@std/climate")
local hero = require("./single/hero")
local lighthouse = require("./single/lighthouse")
local players = require("@std/players")
local raid = require("./single/raid")
local scenes = require("./single/scenes")
local sequences = require("@std/sequences")
local siege = require("./single/siege")
local at = require("../world/places").island.at

local v = vector.create
local MODE = mod.id .. ":single"
local tuning = assert(data.get("outpost_campaign"))
local hours = assert(data.get("outpost_hours"))

input.action("binoculars", { label = "outpost-binoculars", keys = { "b" } })
input.context("ended", { label = "outpost-ended", priority = 11 })
input.action("again", { label = "outpost-again", keys = { "enter", "pad_x" }, context = "ended" })

input.on("binoculars", "started", function(player)
    local entity = player.entity
    if entity and entity.inventory and not entity.vehicle then entity:use_item("outpost_binoculars") end
end)
input.on("again", "started", function() game.set_mode(game.current_mode or MODE) end)

events.on("killed", function(victim, hit)
    if not mod.shared.tally then return end
    if victim.is_hero then
        hero.count("death")
        sound.play("sounds/defeat.ogg", { group = "music" })
        victim:spawn_task(hero.come_back, victim)
    elseif victim.team == "raiders" and victim.intent and hit.kind ~= "skirmish" then
        hero.count("kill")
    end
end)
events.on("marked", function(target)
    if not target.is_scouted then hero.count("marked") end
    target.is_scouted = true
end)
events.on("objective_ended", function(objective, status)
    if status ~= "done" or not mod.shared.tally then return end
    if objective.optional then hero.count("bonus") end
    sound.play("sounds/objective.ogg", { group = "interface" })
end)
events.on("alarm", function(position)
    if not mod.shared.tally or mod.shared.chapter ~= "camp" then return end
    sound.play("sounds/alarm.ogg", { position = position, range = 200, subtitle = "outpost-heard-alarm" })
end)
events.on("outpost:looted", function() hero.give(tuning.loot) end)

local function story()
    local raiders = cast.camp()
    sequences.wait_until(function() return world.find("hero") end)
    scenes.opening()
    mod.shared.tally.began = game.time
    local side_story = lighthouse()
    raid.approach(raiders)
    if side_story.alive then side_story:destroy() end
    raid.take_camp(raiders)
    local first_wave = siege.march()
    siege.trade()
    siege.hold(first_wave)
    local boat = siege.escape()
    local result = hero.result()
    scenes.ending(boat)

    mod.shared.result = result
    for _, player in ipairs(game.players()) do
        players.lock(player, "ended", true)
        players.set_shot(player, { position = boat.position + boat.forward * 14 + v(4, 4, 0), target = boat })
    end
    events.emit("outpost:won", result)
    -- The key that skips the ending must not also pass over the score.
    task.wait(1)
    for _, player in ipairs(game.players()) do
        player:set_context("ended", true)
    end
end

game.mode("single", {
    title = "outpost-single",
    description = "outpost-single-about",
    level = "island",
    run = story,

    on_start = function()
        mod.shared.tally = { began = game.time, kill = 0, marked = 0, bonus = 0, death = 0 }
        hero.reset()
        weather.reset()
        weather.sea_level = 0
        climate.start("outpost_climate")
        players.set_views({ "first_person", "shoulder", "top" })
        cast.fuel("island")
        cast.map()
        cast.village()
        cast.put("jeep", "car", 1, { name = "jeep", marker = "vehicle" })
        cast.put("trader", "trader_keeper", 0.9, { name = "trader", marker_known = true })
        world.spawn("strongbox", { name = "strongbox", position = at.camp_radio.position + v(-3, 0.35, 3) })
        world.spawn("medic_station", { position = at.camp_radio.position + v(3, 0.5, 3) })
    end,

    on_player_joined = hero.join,

    -- The sun follows the story, so that the storm comes at dusk however fast the player is.
    on_update = function(dt)
        local hour = hours[mod.shared.chapter or "road"]
        if weather.time_of_day < hour then weather.time_of_day = weather.time_of_day + hours.speed * dt end
    end,

    on_end = function()
        local radio = task.find("radio")
        if radio then radio:cancel() end
        players.set_views({ "first_person", "shoulder" })
        mod.shared.tally, mod.shared.chapter, mod.shared.route, mod.shared.result = nil, nil, nil, nil
        mod.shared.checkpoint = nil
    end,
})
