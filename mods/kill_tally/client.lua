-- A widget on the HUD. Like the others it hides in cutscenes, and any mod can move it with `widgets.change`.

local style = require("@std/hud/client/style")
local widgets = require("@std/hud/client")

local WIDTH, HEIGHT = 150, 52

widgets.add("kill_tally", {
    anchor = "right",
    x = -24,
    draw = function(frame, place)
        local tally = frame.shared.tally
        if not tally then return end
        local x, y = style.corner(place, WIDTH, HEIGHT)
        local is_fresh = game.time - tally.at < 0.6
        style.panel(x, y, WIDTH, HEIGHT)
        style.text("Kills  " .. tally.kills, x + 12, y + 17, 22, is_fresh and "#ffd25a" or "#ffffff")
        style.text("Head shots  " .. tally.head_shots, x + 12, y + 38, 14, "#c0c8d0")
    end,
})
