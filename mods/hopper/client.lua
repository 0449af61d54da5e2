events.on("frame", function()
    if game.current_mode ~= "hopper:hop" then return end
    camera.look_at(vector.create(0, 4, 10), vector.create(0, 3, 0))
    hud.text("Hops " .. mod.shared.hops .. "  ·  Best " .. mod.shared.best, { anchor = "top", y = 30, size = 36 })
    hud.text("Press Space just before the ball lands", { anchor = "bottom", y = -30 })
end)
