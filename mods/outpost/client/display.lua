-- The HUD. Lengths count 720 to the picture's height.

local PANEL, RED, GREEN, BLUE = "#10161ea0", "#ff5a40", "#62dc8c", "#58e0ff"

-- Each is set to 1 by a message, and fades to 0.
local glow = { hit = 0, hurt = 0, healed = 0 }
---@type vector?
local threat

net.on("outpost:shot", function(shooter, _, is_hurt)
    if is_hurt and shooter == game.player.entity then
        glow.hit = 1
        sound.play("sounds/hit.wav", { group = "interface", volume = 0.5 })
    end
end)

net.on("outpost:hurt", function(hero, from)
    if hero == game.player.entity then
        glow.hurt, threat = 1, from
    end
end)

net.on("outpost:healed", function(hero) glow.healed = hero == game.player.entity and 1 or glow.healed end)

---@param color string
---@param opacity number
local function tint(color, opacity)
    if opacity > 0 then
        hud.rect({ width = 4000, height = 720, color = string.format("%s%02x", color, math.floor(opacity * 255)) })
    end
end

---@param hero Entity
local function crosshair(hero)
    local color, gap = glow.hit > 0.4 and RED or "#ffffffe0", 9 + hero.heat * 5
    hud.circle({ anchor = "center", radius = 1.5 + glow.hit * 2, color = color })
    for side = -1, 1, 2 do
        hud.rect({ anchor = "center", x = side * gap, width = 8, height = 2, color = color })
        hud.rect({ anchor = "center", y = side * gap, width = 2, height = 8, color = color })
    end
    if threat and glow.hurt > 0 then
        -- An arc on the side that the harm came from.
        local bearing = hero.rotation.y - math.atan2(hero.position.x - threat.x, hero.position.z - threat.z)
        for dot = -4, 4 do
            local x, y = math.sin(bearing + dot * 0.05) * 110, -math.cos(bearing + dot * 0.05) * 110
            hud.circle({ anchor = "center", x = x, y = y, radius = (7 - math.abs(dot)) * glow.hurt, color = RED })
        end
    end
end

---@param side integer -1 for the left corner, and 1 for the right.
---@param label string
---@param fraction number
---@param color string
local function gauge(side, label, fraction, color)
    local anchor = side < 0 and "bottom_left" or "bottom_right"
    hud.rect({ anchor = anchor, x = -side * 20, y = -20, width = 228, height = 58, radius = 8, color = PANEL })
    hud.text(label, { anchor = anchor, x = -side * 34, y = -50, size = 17 })
    hud.bar(fraction, { anchor = anchor, x = -side * 34, y = -32, width = 200, height = 12, color = color })
end

local function briefing()
    local shared = mod.shared
    if shared.objective then
        hud.rect({
            anchor = "top",
            y = 18,
            width = 440,
            height = shared.progress and 62 or 42,
            radius = 8,
            color = PANEL,
        })
        hud.text(locale.text(shared.objective), { anchor = "top", y = 27 })
    end
    if shared.progress then
        hud.bar(shared.progress, { anchor = "top", y = 59, width = 400, height = 10, color = BLUE })
    end
    if shared.notice and game.time - shared.notice.time < 3 then
        hud.text(locale.text(shared.notice.text), { anchor = "top", y = 100, size = 30, color = RED })
    end
    if shared.began and game.time - shared.began < 15 then
        local keys = {}
        for _, action in ipairs({ "fire", "zoom", "sprint", "jump", "view" }) do
            keys[action] = input.key_name(action) or "-"
        end
        hud.text(locale.text("outpost-controls", keys), { anchor = "bottom", y = -50, size = 15 })
        hud.text(locale.text("outpost-hints"), { anchor = "bottom", y = -28, size = 15 })
    end
end

local function debriefing()
    local shared = mod.shared
    local has_won, seconds = shared.result == "won", math.floor(shared.seconds)
    local time = string.format("%d:%02d", math.floor(seconds / 60), seconds % 60)
    local score = locale.text("outpost-score", { time = time, kills = shared.kills })
    tint(has_won and "#08141e" or "#280604", 0.6)
    hud.text(
        locale.text(has_won and "outpost-won" or "outpost-lost"),
        { anchor = "center", y = -60, size = 60, color = has_won and GREEN or RED }
    )
    hud.text(score, { anchor = "center", y = 5, size = 24 })
    hud.text(
        locale.text("outpost-what-next", { again = input.key_name("again") or "-" }),
        { anchor = "center", y = 60 }
    )
end

local display = {}

---@param hero Entity
---@param dt number
function display.draw(hero, dt)
    for name, strength in pairs(glow) do
        glow[name] = math.max(0, strength - dt * 2.5)
    end
    if mod.shared.result then
        debriefing()
        return
    end
    tint("#ff2010", glow.hurt * 0.22)
    tint(GREEN, glow.healed * 0.2)
    crosshair(hero)
    briefing()
    local health = hero.health / hero.max_health
    gauge(-1, locale.text("outpost-health", { health = math.ceil(hero.health) }), health, health > 0.3 and GREEN or RED)
    gauge(
        1,
        locale.text(hero.overheated and "outpost-overheated" or "outpost-heat"),
        hero.heat,
        hero.overheated and RED or BLUE
    )
end

return display
