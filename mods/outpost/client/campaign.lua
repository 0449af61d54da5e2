-- What the campaign adds to the HUD: the keys that matter now, arrows on the road, and the score.

local style = require("@std/hud/client/style")
local widgets = require("@std/hud/client")

local v = vector.create
local colors = style.colors

-- Each hint is an action and the end of its text's id.
local DRIVING = { { "move", "drive" }, { "handbrake", "handbrake" }, { "map", "map" } }
local SAILING = { { "move", "steer" }, { "map", "map" } }
local MOUNTED = { { "fire", "fire" }, { "alt_fire", "aim" } }
local SCOUTING = { { "binoculars", "lower" } }
local HEAL = { "heal", "heal" }
local CHAPTERS = {
    road = { { "move", "move" }, { "sprint", "sprint" }, { "use", "use" }, { "fire", "fire" }, { "map", "map" } },
    scout = { { "binoculars", "binoculars" } },
    camp = { { "gadget", "throw" }, { "crouch", "sneak" }, { "weapon_7", "bow" }, { "next_weapon", "weapons" } },
    trade = { { "use", "use" }, { "inventory", "inventory" } },
    hold = { { "weapon_9", "charges" }, { "next_weapon", "weapons" }, { "gadget", "throw" } },
    escape = { { "sprint", "sprint" }, { "use", "use" } },
}
local WEAPONS = {
    outpost_machete = { { "fire", "strike" }, { "alt_fire", "block" }, { "next_weapon", "weapons" } },
    outpost_bow = { { "fire", "draw" }, { "crouch", "sneak" }, { "gadget", "throw" }, { "next_weapon", "weapons" } },
    outpost_charge = { { "fire", "plant" }, { "alt_fire", "detonate" }, { "next_weapon", "weapons" } },
}

---@param frame HudFrame
---@param place Widget
local function draw_keys(frame, place)
    local entity, kit = frame.entity, frame.shared.kit
    if not (mod.shared.chapter and entity and kit) or entity.dead or frame.shared.shop then return end
    local hints = kit.is_scouting and SCOUTING or WEAPONS[kit.weapon] or CHAPTERS[mod.shared.chapter]
    if entity.vehicle then hints = frame.view.mode == "chase" and DRIVING or MOUNTED end
    if entity.vehicle and entity.vehicle:is_a("launch") then hints = SAILING end
    if entity.health < entity.max_health / 2 then hints = { HEAL, unpack(hints) } end
    local x, y = style.corner(place, place.width, #hints * 27 + 8)
    style.panel(x, y, place.width, #hints * 27 + 8, 0.7)
    for index, hint in ipairs(hints) do
        style.hint(style.key_name(hint[1]), style.translate("outpost-key-" .. hint[2]), x + 8, y + index * 27 - 9.5)
    end
end

local ARROW = {
    color = colors.accent,
    parts = {
        { size = v(0.22, 0.06, 1.3), offset = v(-0.42, 0, 0), rotation = v(0, -0.8, 0), glow = true },
        { size = v(0.22, 0.06, 1.3), offset = v(0.42, 0, 0), rotation = v(0, 0.8, 0), glow = true },
    },
}
local ARROW_NEAR, ARROW_FAR, ARROW_LIFT = 7, 110, v(0, 0.35, 0)

---@param frame HudFrame
local function draw_route(frame)
    local route = mod.shared.route
    for index = 2, route and #route or 0 do
        local point, way = route[index - 1], route[index] - route[index - 1]
        local distance = vector.magnitude(point - frame.position)
        if distance > ARROW_NEAR and distance < ARROW_FAR then
            draw.model(ARROW, point + ARROW_LIFT, v(0.25, math.atan2(-way.x, -way.z), 0))
        end
    end
end

---@param frame HudFrame
local function draw_storm(frame)
    local storm = frame.shared.storm
    if not (storm and storm.phase == "warning") then return end
    local words = style.translate("outpost-storm-in", { seconds = math.ceil(storm.ends - game.time) })
    style.hint(nil, words, hud.width / 2, 92, true, colors.accent)
end

local function draw_result()
    local result = mod.shared.result
    if not result then return end
    local x, y = 70, hud.height / 2 - 180
    style.panel(x, y, 420, 360, 1.3)
    style.text(style.translate("outpost-won"), x + 210, y + 42, 34, colors.accent, "center")
    local time = ("%d:%02d"):format(math.floor(result.seconds / 60), result.seconds % 60)
    for row, figure in ipairs({ "seconds", "kill", "marked", "bonus", "death" }) do
        style.text(style.translate("outpost-figure-" .. figure), x + 40, y + 66 + row * 30, 20, colors.dim)
        style.text(figure == "seconds" and time or result[figure], x + 380, y + 66 + row * 30, 20, nil, "right")
    end
    style.text(style.translate("outpost-figure-score"), x + 40, y + 266, 30)
    style.text(result.score, x + 380, y + 266, 30, colors.accent, "right")
    style.hint(style.key_name("again"), style.translate("outpost-again"), x + 210, y + 322, true)
end

widgets.add("outpost_keys", { anchor = "right", x = -24, y = 90, width = 215, draw = draw_keys })
widgets.add("outpost_route", { draw = draw_route })
widgets.add("outpost_storm", { draw = draw_storm })
widgets.add("outpost_result", { when = "always", order = 110, draw = draw_result })
