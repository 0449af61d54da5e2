-- Outpost's picture: the camera, effects and HUD. Nothing here changes the game.

local effects = require("./client/effects")
local display = require("./client/display")
local markers = require("./client/markers")
local view = require("./client/view")

-- The default makes a vector of the file's three numbers.
local sky = assert(data.get("outpost_sky", { sun_direction = vector.create(0, 1, 0) }))

events.on("frame", function(dt)
    local hero = game.player and game.player.entity
    -- Another mod's mode may have no hero, and then has a picture of its own.
    if hero and hero:is_a("hero") then
        draw.sky(sky)
        view.update(hero, dt)
        effects.draw(dt)
        markers.draw(hero)
        display.draw(hero, dt)
    end
end)
