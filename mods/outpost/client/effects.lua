-- Tracers, sparks and blasts, each started by a message from `combat.show`.

local view = require("./view")

local FLAMES = { "#fff2b0", "#ffc23c", "#ff8a24", "#f0541c" }

---@type { age: number, lifetime: number, paint: fun(share: number) }[]
local playing = {}

---Calls `paint` each frame for a while, with the share of that time which has passed.
---@param lifetime number
---@param paint fun(share: number)
local function play(lifetime, paint) table.insert(playing, { age = 0, lifetime = lifetime, paint = paint }) end

---@return vector
local function random_offset() return vector.create(math.random() - 0.5, math.random() - 0.5, math.random() - 0.5) * 2 end

---@param origin vector
---@param drift vector
---@param count integer
---@param reach number
local function spray(origin, drift, count, reach)
    for _ = 1, count do
        local flight = (drift + random_offset()) * reach
        play(
            0.2 + math.random() * 0.2,
            function(share)
                draw.line(origin + flight * share, origin + flight * (share * 0.8 + 0.2), "#ffd27a", 0.015 * reach)
            end
        )
    end
end

net.on("outpost:shot", function(shooter, point)
    local is_own = shooter == game.player.entity
    local muzzle = is_own and view.muzzle or shooter.position
    view.recoil = is_own and 1 or view.recoil
    play(0.06, function() draw.line(muzzle, point, "#b8f4ff", 0.008) end)
end)

net.on("outpost:sparks", function(point, normal) spray(point, normal, 6, 0.6) end)

net.on("outpost:blast", function(center, radius)
    spray(center, vector.create(0, 0.7, 0), 24, radius * 0.6)
    for puff = 1, 14 do
        local flight = (random_offset() + vector.create(0, 0.8, 0)) * radius * 0.25
        local ball = { shape = "sphere", color = FLAMES[puff % #FLAMES + 1], glow = true }
        play(0.4 + math.random() * 0.3, function(share)
            ball.radius = 0.01 + radius * 0.13 * math.sin(math.sqrt(share) * math.pi)
            draw.model(ball, center + flight * math.sqrt(share))
        end)
    end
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
