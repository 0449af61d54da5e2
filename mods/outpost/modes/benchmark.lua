-- A fixed flight over the camp, while it burns and two sides fight for it. The game ends with the flight.

local cast = require("./single/cast")
local climate = require("@std/climate")
local fire = require("@std/fire")
local looks = require("../looks/people")
local players = require("@std/players")
local sequences = require("@std/sequences")
local at = require("../world/places").island.at

local v = vector.create
local tuning = assert(data.get("outpost_benchmark"))
local CAMP = at.camp.position

world.class("onlooker", {})

---Keeps so many of a team fighting for the camp.
---@param team string
---@param position vector Where they come from.
---@param model Model
local function reinforce(team, position, model)
    local fighters = {}
    while true do
        for index = 1, tuning.fighters do
            local old = fighters[index]
            if not (old and old.alive) or old.dead then
                local spot = position + v(index % 4 * 1.5 - 2, 1.2, math.floor(index / 4) * 1.5 - 2)
                local fields = { position = spot, team = team, model = model, drops = false, corpse_time = 6 }
                fighters[index] = world.spawn("soldier", fields)
                fighters[index]:order({ goal = "hunt", to = CAMP + v(2, 0, 8), radius = 14 })
            end
        end
        task.wait(tuning.reinforcement_time)
    end
end

local function fly()
    for _, leg in ipairs(tuning.flight) do
        local from, to, target = CAMP + v(unpack(leg.from)), CAMP + v(unpack(leg.to)), CAMP + v(unpack(leg.target))
        for _, player in ipairs(game.players()) do
            players.set_shot(player, { position = from, to = to, target = target, seconds = leg.seconds })
        end
        task.wait(leg.seconds)
    end
end

game.mode("benchmark", {
    title = "outpost-benchmark",
    description = "outpost-benchmark-about",
    level = "island",

    on_start = function()
        weather.reset()
        weather.sea_level = 0
        climate.start("outpost_climate")
        weather.time_of_day = tuning.time_of_day
        cast.fuel("island")
        cast.tinder()
    end,

    on_player_joined = function(player)
        players.possess(player, world.spawn("onlooker", { position = CAMP }), 0)
        players.set_shot(player, { position = CAMP + v(unpack(tuning.flight[1].from)), target = CAMP })
    end,

    run = function()
        sequences.wait_until(function() return world.near(at.dry_grass.position, 20, "dry_grass")[1] end)
        fire.ignite(at.camp_gap.position + v(-9, 0, 0), 9)
        fire.ignite(at.camp_gap.position + v(7, 0, -11), 4)
        sequences.race(
            fly,
            function() reinforce("raiders", CAMP + v(3, 0, -9), looks.soldier()) end,
            function() reinforce("islanders", at.camp_south_gate.position + v(0, 0, 4), looks.hero()) end
        )
        game.quit()
    end,
})
