-- The match modes' widgets and fanfares.

local style = require("@std/hud/client/style")
local widgets = require("@std/hud/client")
require("@std/match/client")

local ARENA_RANGE = 45
local CUES = {
    start = "sounds/objective.ogg",
    good = "sounds/objective.ogg",
    bad = "sounds/alarm.ogg",
    won = "sounds/victory.ogg",
    lost = "sounds/defeat.ogg",
    draw = "sounds/defeat.ogg",
}

net.on("std:match_cue", function(kind) sound.play(CUES[kind], { group = "interface", volume = 0.5 }) end)

-- A match has no money, a small map, and a team called Blue that may be the enemy.
local usual = { range = assert(widgets.get("minimap")).range, ally = style.colors.ally }
local was_in_match = false

events.on("frame", function()
    local is_in_match = game.player ~= nil and game.player.shared.match ~= nil
    if is_in_match == was_in_match then return end
    was_in_match = is_in_match
    widgets.change("money", { visible = not is_in_match })
    widgets.change("minimap", { range = is_in_match and ARENA_RANGE or usual.range })
    style.colors.ally = is_in_match and style.colors.good or usual.ally
end)

widgets.add("vip_health", {
    anchor = "top",
    y = 130,
    draw = function(frame, place)
        local vip, match = mod.shared.vip, frame.shared.match
        if not (vip and vip.alive and match) or match.result then return end
        local x, y = style.corner(place, 344, 28)
        local is_stranded = vip.stance == "crouch" and match.phase == "play"
        style.panel(x, y, 344, 28)
        style.text(style.translate(is_stranded and "outpost-vip-waiting" or "outpost-vip-name"), x + 10, y + 14, 15)
        style.bar(x + 150, y + 10, 184, 8, vip.health / vip.max_health, style.colors.accent)
    end,
})
