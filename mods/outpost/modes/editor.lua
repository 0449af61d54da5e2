-- The level editor, and a mode in which to walk about any level. The palette is in data/editor.toml.

local editor = require("@std/editor")
local players = require("@std/players")
require("@std/triggers")

local ARENA_START = require("../world/places").arena.at.red_spawn

local function fair_weather()
    weather.reset()
    weather.set({ sea_level = 0, fog_distance = 620, clouds = 0.3, time_of_day = 14 })
end

game.mode(
    "editor",
    editor.mode({
        title = "outpost-editor",
        description = "outpost-editor-about",
        level = "arena",
        hero = "hero",
        view = vector.create(-2, 20, 38),
        scenery = { "flora" },
        pins = { "pickup_point", "capture_point" },
        on_start = fair_weather,
    })
)

game.mode("explore", {
    title = "outpost-explore",
    description = "outpost-explore-about",
    level = "arena",
    on_start = fair_weather,
    on_player_joined = function(player)
        local has_start = world.count("player_start") > 0
        players.spawn(player, "hero", not has_start and { position = ARENA_START.position } or nil)
    end,
})

events.on("killed", function(entity)
    if entity.player and game.current_mode == "outpost:explore" then entity:after(4, players.respawn, entity.player) end
end)
