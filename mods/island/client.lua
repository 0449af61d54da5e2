local tufts = require("./world/client/tufts")

events.on("frame", function()
    local eye = game.player and game.player.entity
    if not eye then return end
    camera.look_at(eye.position, eye.target)
    tufts.draw(eye.position)
end)
