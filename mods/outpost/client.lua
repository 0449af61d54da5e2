-- Outpost's camera, HUD, and what only its player sees and hears. Nothing here changes the game.

local display = require("./client/display")
local hearing = require("./client/hearing")
local markers = require("./client/markers")
local view = require("./client/view")
require("./client/effects")

events.on("frame", function(dt)
    local hero = game.player and game.player.entity
    -- Another mod's mode may have no hero, and then has a picture of its own.
    if not (hero and hero:is_a("hero")) then return end
    hearing.update(hero, dt)
    if game.at_title then
        view.tour()
    else
        view.update(hero, dt)
        markers.draw(hero)
        display.draw(hero, dt)
    end
end)
