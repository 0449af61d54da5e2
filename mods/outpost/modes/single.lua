-- The campaign.

local climate = require("@std/climate")
local players = require("@std/players")
local at = require("../world/places").island.at

local UP = vector.create(0, 1, 0)

game.mode("single", {
    level = "island",
    on_start = function()
        weather.sea_level = 0
        climate.start()
        world.spawn("jeep", { position = at.car.position + UP, rotation = at.car.rotation })
        for index, kind in ipairs({ "soldier", "heavy", "brute", "archer", "officer", "villager", "trader" }) do
            world.spawn(kind, { position = at.village.position + vector.create(-8, 1, index - 4), team = "islanders" })
        end
    end,
    on_player_joined = function(player)
        players.spawn(player, "hero", { position = at.start.position + UP, rotation = at.start.rotation })
    end,
})
