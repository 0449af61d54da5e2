-- Tracers, which start at the rifle that this client draws.

local view = require("./view")

net.on("outpost:shot", function(shooter, point)
    local is_own = shooter == game.player.entity
    local muzzle = is_own and view.muzzle or shooter.position
    view.recoil = is_own and 1 or view.recoil
    effects.tracer(muzzle, point, { color = "#b8f4ff" })
    effects.flash(muzzle, { color = "#b8f4ff", radius = 5, duration = 0.06 })
end)

events.on("frame", function()
    for _, bolt in ipairs(game.player and game.player.entity and world.all("bolt") or {}) do
        draw.line(bolt.position, bolt.position - bolt.velocity * 0.05, "#ffb060", 0.07)
    end
end)
