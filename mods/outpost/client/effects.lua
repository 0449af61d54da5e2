-- Tracers, sparks and blasts, each started by a message from `combat.show`.

local view = require("./view")

---@type { age: number, lifetime: number, paint: fun(share: number) }[]
local playing = {}

---Calls `paint` each frame for a while, with the share of that time which has passed.
---@param lifetime number
---@param paint fun(share: number)
local function play(lifetime, paint) table.insert(playing, { age = 0, lifetime = lifetime, paint = paint }) end

---@param origin vector
---@param drift vector
---@param count integer
---@param reach number
local function spray(origin, drift, count, reach)
    for _ = 1, count do
        local flight = (drift + vector.create(math.random() - 0.5, math.random() - 0.5, math.random() - 0.5) * 2)
            * reach
        play(
            0.2 + math.random() * 0.2,
            function(share)
                draw.line(origin + flight * share, origin + flight * (share * 0.8 + 0.2), "#ffd27a", 0.03 * reach)
            end
        )
    end
end

net.on("outpost:shot", function(shooter, point)
    local is_own = shooter == game.player.entity
    local muzzle = is_own and view.muzzle or shooter.position
    view.recoil = is_own and 1 or view.recoil
    play(0.07, function(share) draw.line(muzzle + (point - muzzle) * share * 0.3, point, "#9cf0ff", 0.012) end)
end)

net.on("outpost:sparks", function(point, normal) spray(point, normal, 6, 0.6) end)

net.on("outpost:blast", function(center, radius)
    spray(center, vector.create(0, 0.7, 0), 24, radius * 0.6)
    play(0.45, function(share)
        local size, opacity =
            radius * (0.1 + 0.4 * math.sqrt(share)), string.format("%02x", math.floor(230 * (1 - share)))
        draw.model({ shape = "sphere", radius = size * 0.6, color = "#fff0a0" .. opacity, glow = true }, center)
        draw.model({ shape = "sphere", radius = size, color = "#ff8020" .. opacity, glow = true }, center)
    end)
end)

local effects = {}

---@param dt number
function effects.draw(dt)
    for index = #playing, 1, -1 do
        local effect = playing[index]
        effect.paint(effect.age / effect.lifetime)
        effect.age = effect.age + dt
        if effect.age >= effect.lifetime then table.remove(playing, index) end
    end
    for _, bolt in ipairs(world.all("bolt")) do
        draw.line(bolt.position, bolt.position - bolt.velocity * 0.05, "#ffb060", 0.07)
    end
end

return effects
