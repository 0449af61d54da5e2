-- The camera never rests, so that no frame can reuse another's work.
events.on("frame", function()
    local drift = vector.create(math.sin(game.time), math.cos(game.time), 0) * 0.5
    camera.look_at(vector.create(0, 0, 31) + drift, drift, 1)
end)
