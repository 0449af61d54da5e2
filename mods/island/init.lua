-- A way to look at the world.

require("./world/scenery")

world.class("eye", { replicate = { "target" } })

for level, at in pairs({ island = vector.create(-786, 5, 365), arena = vector.create(-54, 6, 8) }) do
    game.mode(level, {
        level = level,
        on_start = function()
            weather.set({
                sea_level = 0,
                fog_distance = 620,
                clouds = 0.3,
                wind = vector.create(4, 0, 0),
                time_of_day = 15,
            })
        end,
        on_player_joined = function(player)
            player:possess(world.spawn("eye", { position = at, target = at + vector.create(1, 0, 0) }))
        end,
    })
end
