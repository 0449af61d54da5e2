-- The widgets `health`, `damage`, `awareness`, `money` and `speed`.
local measures = require("@std/hud/client/measures")
local style = require("@std/hud/client/style")

local colors = style.colors
local CROSS = { { -3, -9, 3, -9, 3, 9, -3, 9 }, { -9, -3, 9, -3, 9, 3, -9, 3 } }
local SHIELD = { -6, -6, 0, -8, 6, -6, 6, 1, 0, 8, -6, 1 }
local HARM_ARC, HARM_TIP = style.arc(118, -0.3, 0.3), { -10, -120, 0, -136, 10, -120 }
local METER, METER_TIP = style.arc(165, -0.17, 0.17), { -6, -171, 0, -180, 6, -171 }
local LOW_HEALTH, HARM_SECONDS, MOST_HARMS, MOST_METERS = 0.3, 1.6, 8, 6

local trail, harms, hurt_at = 1, {}, -math.huge
local money, money_change, money_changed_at = nil, 0, -math.huge

net.on("std:harmed", function(_, from)
    hurt_at = game.time
    if not from then return end
    table.insert(harms, { from = from, time = game.time })
    if #harms > MOST_HARMS then table.remove(harms, 1) end
end)

---@param entity? Entity
---@return number?
local function health_of(entity)
    if not (entity and entity.health and entity.max_health) then return nil end
    return math.clamp(entity.health / math.max(entity.max_health, 0.001), 0, 1)
end

---@param frame HudFrame
---@param place Widget
local function draw_health(frame, place)
    local entity, share = frame.entity, health_of(frame.entity)
    if not (entity and share) then return end
    local has_armor = (entity.armor or 0) > 0
    local width = has_armor and 316 or 262
    local x, y = style.corner(place, width, 44)
    local color = share <= LOW_HEALTH and colors.danger or colors.text
    -- What was just lost lingers, so that the size of a blow can be read.
    trail = math.max(share, game.time - hurt_at < 0.4 and trail or trail - frame.dt * 0.6)
    style.panel(x, y, width, 44)
    style.shape(CROSS[1], x + 22, y + 22, color)
    style.shape(CROSS[2], x + 22, y + 22, color)
    style.text(math.max(0, math.ceil(entity.health)), x + 62, y + 22, 26, color, "center")
    style.bar(x + 92, y + 16, 156, 12, trail, colors.danger)
    style.rect(x + 92, y + 16, 156 * share, 12, color)
    for quarter = 1, 3 do
        style.rect(x + 91 + 39 * quarter, y + 16, 2, 12, "#0c1116c0")
    end
    if not has_armor then return end
    style.shape(SHIELD, x + 268, y + 22, colors.armor)
    style.text(math.ceil(entity.armor), x + 281, y + 22, 20, colors.armor)
end

---@param frame HudFrame
---@param place Widget
local function draw_harm(frame, place)
    local share = health_of(frame.entity) or 1
    local glow =
        math.max(1 - (game.time - hurt_at) / 0.5, share <= LOW_HEALTH and 0.6 + 0.2 * math.sin(game.time * 5) or 0)
    for step = 0, glow > 0 and 9 or -1 do
        local color = style.fade("#c01810", glow * 0.45 * (1 - step / 10) ^ 2)
        style.rect(step * 7, 0, 7, hud.height, color)
        style.rect(hud.width - step * 7 - 7, 0, 7, hud.height, color)
    end
    local x, y = style.corner(place, 0, 0)
    for _, harm in ipairs(harms) do
        local left = 1 - (game.time - harm.time) / HARM_SECONDS
        if left > 0 then
            local color, angle = style.fade(colors.danger, left * 1.4), measures.bearing(frame, harm.from)
            style.shape(HARM_ARC, x, y, color, angle, 7)
            style.shape(HARM_TIP, x, y, color, angle)
        end
    end
end

---A meter toward each enemy that is noticing the player, and a sign over its head.
---@param frame HudFrame
---@param place Widget
local function draw_awareness(frame, place)
    if not (frame.shared.hud and frame.entity) or frame.entity.dead then return end
    local x, y = style.corner(place, 0, 0)
    local drawn = 0
    for _, enemy in ipairs(frame.shared.hud.contacts) do
        local awareness = enemy.alive and not enemy.dead and enemy.target == frame.entity and enemy.awareness or 0
        if awareness > 0.02 and drawn < MOST_METERS then
            drawn = drawn + 1
            local is_alert = enemy.alertness == "alert"
            local color = is_alert and colors.danger or enemy.alertness == "suspicious" and colors.accent or colors.text
            if not is_alert then
                local angle, half = measures.bearing(frame, enemy.position), 0.17 * math.min(awareness, 1)
                style.shape(METER, x, y, "#0c111690", angle, 8)
                style.shape(style.arc(165, -half, half), x, y, color, angle, 5)
                style.shape(METER_TIP, x, y, color, angle)
            end
            local head = camera.project(enemy.position + vector.create(0, 1.1, 0))
            if head then
                style.circle(head.x, head.y - 16, 11, color)
                style.circle(head.x, head.y - 16, 9, is_alert and color or colors.panel)
                style.text(is_alert and "!" or "?", head.x, head.y - 16, 16, nil, "center")
            end
        end
    end
end

---@param frame HudFrame
---@param place Widget
local function draw_money(frame, place)
    local now = frame.shared.kit and frame.shared.kit.money
    if not now then return end
    if money and now ~= money then
        money_change = now - money + (game.time - money_changed_at < 2.5 and money_change or 0)
        money_changed_at = game.time
    end
    money = now
    local text = style.translate("std-hud-money", { count = math.floor(now) })
    local width = style.text_width(text, 19) + 26
    local x, y = style.corner(place, width, 28)
    style.panel(x, y, width, 28)
    style.text(text, x + width / 2, y + 14, 19, colors.good, "center")
    local opacity = measures.presence(game.time - money_changed_at, 2.5)
    if opacity == 0 or money_change == 0 then return end
    local color = style.fade(money_change > 0 and colors.good or colors.danger, opacity)
    style.text(("%+.0f"):format(money_change), x + width + 8, y + 14, 18, color)
end

local DIAL_TURN, TOP_SPEED = 2.2, 120
local DIAL = style.arc(48, -DIAL_TURN, DIAL_TURN)

---@param frame HudFrame
---@param place Widget
local function draw_speed(frame, place)
    local vehicle = frame.entity and frame.entity.vehicle
    if not (vehicle and vehicle.alive and vehicle.speed) then return end
    local left, top = style.corner(place, 116, 116)
    local x, y, speed = left + 58, top + 58, math.abs(vehicle.speed) * 3.6
    style.circle(x, y, 58, style.fade(colors.panel, 0.6))
    style.shape(DIAL, x, y, "#ffffff30", 0, 6)
    if speed >= 1 then
        local turn = DIAL_TURN * (2 * math.min(speed / TOP_SPEED, 1) - 1)
        style.shape(style.arc(48, -DIAL_TURN, turn), x, y, colors.accent, 0, 6)
    end
    style.text(math.floor(speed + 0.5), x, y - 6, 34, nil, "center")
    style.text(style.translate("std-hud-speed"), x, y + 19, 13, colors.dim, "center")
    local share = health_of(vehicle)
    if share then style.bar(x - 24, y + 36, 48, 5, share, share <= LOW_HEALTH and colors.danger or colors.text) end
end

return function(widgets)
    widgets.add("damage", { anchor = "center", order = -20, draw = draw_harm })
    widgets.add("awareness", { anchor = "center", order = -5, draw = draw_awareness })
    widgets.add("health", { anchor = "bottom_left", x = 24, y = -24, draw = draw_health })
    widgets.add("money", { anchor = "bottom_left", x = 24, y = -74, draw = draw_money })
    widgets.add("speed", { anchor = "bottom_right", x = -24, y = -24, draw = draw_speed })
end
