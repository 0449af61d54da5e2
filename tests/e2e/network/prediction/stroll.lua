-- Outpost's island, with nobody on it but the player.

local at = require("@outpost").places.island.at
local players = require("@std/players")

game.provide("go", function(hero, place) players.place(hero, at[place].position) end)

game.mode("stroll", {
    level = "outpost/levels/island.toml",
    on_start = function() weather.sea_level = 0 end,
    on_player_joined = function(player)
        players.spawn(player, "outpost:hero", { position = at.start.position, fields = { fall_damage = 0 } })
    end,
})

-- Loose things are left out, since a client sees late what the player has pushed.
events.on("entity_spawned", function(entity)
    if entity.body and entity.body.kind == "dynamic" then entity:after(0, entity.destroy, entity) end
end)
