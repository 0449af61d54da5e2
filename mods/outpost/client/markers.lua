-- Signs in the world: the objective, and what each guard is thinking.

local GOLD = "#ffd25a"
local UP = vector.create(0, 1, 0)

---@param zone Entity
local function ring(zone)
    local center, step = zone.position - UP * 1.9, math.pi / 24
    for angle = step, 2 * math.pi + step, 2 * step do
        local from, to = angle + game.time * 0.1, angle + game.time * 0.1 + step * 1.3
        draw.line(
            center + vector.create(math.cos(from), 0, math.sin(from)) * zone.radius,
            center + vector.create(math.cos(to), 0, math.sin(to)) * zone.radius,
            "#58e0ff",
            0.07
        )
    end
end

---@param hero Entity
---@param place Entity
local function objective(hero, place)
    local toward = place.position - hero.position
    local distance = vector.magnitude(toward)
    local at = place.position + UP * distance * 0.3
    if distance < place.radius then return end
    local label = string.format("%d m", math.floor(distance))
    if vector.dot(toward, hero.forward) > distance * 0.7 then
        hud.circle({ at = at, radius = 9, color = "#00000080" })
        hud.circle({ at = at, radius = 6, color = GOLD })
        hud.text(label, { at = at, y = -22, size = 17, color = GOLD })
    elseif vector.cross(toward, hero.forward).y > 0 then
        hud.text(label .. "  »", { anchor = "right", x = -24, size = 24, color = GOLD })
    else
        hud.text("«  " .. label, { anchor = "left", x = 24, size = 24, color = GOLD })
    end
end

---@param guard Entity
local function overhead(guard)
    local at = guard.position + UP * 1.45
    if guard.state == "alert" then
        hud.text("!", { at = at, y = -8, size = 34, color = GOLD })
    elseif guard.state == "chase" then
        hud.bar(guard.health / guard.max_health, { at = at, width = 40, height = 5, color = "#ff5a40" })
    end
end

local markers = {}

---@param hero Entity
function markers.draw(hero)
    local place = mod.shared.place
    if place and place.alive then
        ring(place)
        objective(hero, place)
    end
    for _, guard in ipairs(world.all("guard")) do
        overhead(guard)
    end
end

return markers
