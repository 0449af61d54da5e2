-- Outpost's camera, HUD, and what only its player sees and hears. Nothing here changes the game.

local views = require("@std/players/client")
require("@std/weapons/client").arm = { file = "models/right_arm.glb" }
require("@std/hud/client")
require("@std/inventory/client")
require("@std/shop/client")
require("@std/turns/client")
require("@std/ai/client")
require("./client/matches")
require("@std/editor/client")

require("./client/campaign")
local hearing = require("./client/hearing")
local tufts = require("./world/client/tufts")

views.title = require("./client/title")

events.on("view_placed", function(view)
    hearing.update()
    -- Grass at one's feet would fill a scope.
    if camera.position and (view.zoom or 1) < 3 then tufts.draw(camera.position) end
end)
