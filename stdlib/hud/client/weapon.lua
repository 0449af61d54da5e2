-- The widgets `crosshair`, `ammo`, `weapon_status` and `prompt`.
local style = require("@std/hud/client/style")

local colors = style.colors
local HIT_TICK = { 0, -8, 0, -16 }
local HIT_SECONDS, KILL_SECONDS, LOW_SHARE, MOST_ROUNDS_DRAWN = 0.25, 0.5, 0.25, 40
local STATUS_COLORS =
    { reloading = "text", empty = "accent", jammed = "danger", broken = "danger", overheated = "danger" }

local gap, hit_at, killed_at = 4, -math.huge, -math.huge

net.on("std:hit", function(is_kill)
    hit_at = game.time
    if is_kill then killed_at = game.time end
end)

---@param frame HudFrame
---@return boolean
local function can_aim(frame)
    local entity = frame.entity
    return entity ~= nil and not entity.dead and not (entity.vehicle and entity.vehicle.alive and entity.vehicle.speed)
end

---@param x number
---@param y number
---@param width number
---@param height number
local function stroke(x, y, width, height)
    style.rect(x - 1, y - 1, width + 2, height + 2, "#00000070")
    style.rect(x, y, width, height, colors.text)
end

---@param frame HudFrame
---@param place Widget
local function draw_crosshair(frame, place)
    local x, y = style.corner(place, 0, 0)
    local kill, hit = 1 - (game.time - killed_at) / KILL_SECONDS, 1 - (game.time - hit_at) / HIT_SECONDS
    for corner = 0, (kill > 0 or hit > 0) and 3 or -1 do
        local color = kill > 0 and style.fade(colors.danger, kill * 2) or style.fade(colors.text, hit * 2)
        style.shape(HIT_TICK, x, y, color, (corner + 0.5) * math.pi / 2, kill > 0 and 3 or 2)
    end

    local kit = frame.shared.kit
    if not can_aim(frame) or frame.view.mode == "top" or kit and kit.scope then return end
    stroke(x - 1, y - 1, 2, 2)
    if not (kit and kit.weapon and kit.spread) then return end
    -- The gap is the cone of fire, as the camera sees it.
    local wanted = math.tan(math.min(kit.spread, 0.6)) / math.tan((camera.fov or 1.1) / 2) * hud.height / 2
    gap = gap + (math.max(wanted, 4) - gap) * math.min(1, frame.dt * 20)
    stroke(x - gap - 8, y - 1, 8, 2)
    stroke(x + gap, y - 1, 8, 2)
    stroke(x - 1, y - gap - 8, 2, 8)
    stroke(x - 1, y + gap, 2, 8)
end

---@param kit table
---@param x number
---@param y number
---@param color string
local function draw_rounds(kit, x, y, color)
    if kit.magazine > MOST_ROUNDS_DRAWN then return style.bar(x, y, 110, 9, kit.loaded / kit.magazine, color) end
    local step = math.min(9, 112 / kit.magazine)
    for round = 1, kit.magazine do
        style.rect(x + (round - 1) * step, y, step * 0.6, 9, round <= kit.loaded and color or "#ffffff30")
    end
end

---@param frame HudFrame
---@param place Widget
local function draw_ammunition(frame, place)
    local kit = frame.shared.kit
    if not (kit and can_aim(frame)) then return end
    local above = kit.gadget and 38 or 0
    local x, top = style.corner(place, 250, above + 64)
    local y = top + above
    if kit.gadget then
        local caption = ("%s  ×%s"):format(style.translate(kit.gadget.title or kit.gadget.name), kit.gadget.count or 1)
        local key = style.key_name("gadget")
        local width = style.text_width(caption, 17)
            + (key and math.max(22, style.text_width(key, 14) + 14) + 6 or 0)
            + 20
        style.panel(x + 250 - width, top, width, 32)
        style.hint(key, caption, x + 256 - width, top + 16)
    end
    if not kit.weapon then return end
    style.panel(x, y, 250, 64)
    style.text(style.translate(kit.title or kit.weapon), x + 14, y + 17, 17)

    local has_magazine = kit.loaded and (kit.magazine or 0) > 0
    local color = has_magazine and kit.loaded <= kit.magazine * LOW_SHARE and colors.danger or colors.text
    if has_magazine then
        draw_rounds(kit, x + 14, y + 32, color)
        style.text(math.floor(kit.loaded), x + (kit.reserve and 190 or 234), y + 34, 36, color, "right")
    end
    if kit.reserve then
        local reserve = (has_magazine and "/ " or "") .. math.floor(kit.reserve)
        style.text(reserve, x + 195, y + 39, 18, kit.reserve > 0 and colors.dim or colors.danger)
    end
    if (kit.heat or 0) > 0 then style.bar(x + 14, y + 56, 222, 3, kit.heat, colors.danger) end
    if (kit.wear or 0) >= 0.01 then
        local condition = kit.wear > 0.75 and colors.danger or kit.wear > 0.5 and colors.accent or colors.good
        style.text(style.translate("std-hud-condition"), x + 14, y + 51, 11, colors.dim)
        style.bar(x + 70, y + 50, 54, 3, 1 - kit.wear, condition)
    end
end

---@param frame HudFrame
---@param place Widget
local function draw_status(frame, place)
    local kit = frame.shared.kit
    if not (kit and kit.weapon and STATUS_COLORS[kit.status] and can_aim(frame)) then return end
    local status = kit.status == "empty" and kit.reserve == 0 and "no-ammo" or kit.status
    local key = (status == "empty" or status == "jammed") and style.key_name("reload") or nil
    local x, y = style.corner(place, 0, 0)
    style.hint(key, style.translate("std-hud-" .. status), x, y, true, colors[STATUS_COLORS[kit.status]])
end

---@param frame HudFrame
---@param place Widget
local function draw_prompt(frame, place)
    local prompt = frame.shared.prompt
    if not prompt then return end
    local x, y = style.corner(place, 0, 0)
    -- In a vehicle the prompt is always there, so it keeps clear of the view.
    if frame.entity and frame.entity.vehicle then y = hud.height - 56 end
    style.hint(style.key_name("use"), style.translate(prompt.label, prompt.args), x, y, true)
    if prompt.title then style.text(style.translate(prompt.title), x, y + 30, 15, nil, "center") end
end

return function(widgets)
    widgets.add("crosshair", { anchor = "center", draw = draw_crosshair })
    widgets.add("ammo", { anchor = "bottom_right", x = -24, y = -24, draw = draw_ammunition })
    widgets.add("weapon_status", { anchor = "center", y = 66, draw = draw_status })
    widgets.add("prompt", { anchor = "center", y = 108, draw = draw_prompt })
end
