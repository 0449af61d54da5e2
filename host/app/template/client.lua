-- What each player sees and hears. This can read the world, but not change it.

require("@std/players/client") -- a camera that follows the player

events.on("frame", function()
    local player = game.player
    if not player or not player.entity then return end
    hud.text("Orbs: " .. (player.shared.orbs or 0), { anchor = "left", x = 24, size = 28, color = "#ffc030" })
end)
