-- The client cannot see init.lua's variables, only what it puts in `mod.shared`.

events.on("frame", function()
    if mod.shared.seconds then
        hud.text("Supplies in " .. mod.shared.seconds, { anchor = "top_right", x = -24, y = 26, color = "#62dc8c" })
    end
end)
