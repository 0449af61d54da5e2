-- What only this player hears: the weather, their own steps, and the HUD.

local STRIDE = 2.3

---@param name string
---@return Sound
local function ambience(name)
    return sound.play("sounds/" .. name .. ".ogg", { group = "ambience", loop = true, volume = 0 })
end

---@type table<string, Sound>?
local loops
local walked, was_flashing = 0, false

---@param message string
---@param file string
local function when_mine(message, file)
    net.on(message, function(hero)
        if hero == game.player.entity then sound.play(file, { pitch_variation = 0.1 }) end
    end)
end

when_mine("outpost:hurt", "sounds/hurt.wav")
when_mine("outpost:healed", "sounds/pickup.wav")

local hearing = {}

---@param hero Entity
---@param dt number
function hearing.update(hero, dt)
    loops = loops
        or {
            wind = ambience("wind"),
            rain = ambience("rain"),
            birds = ambience("birds"),
            crickets = ambience("crickets"),
        }
    if game.frame_count % 30 == 1 then
        local calm = math.max(0, 1 - weather.rain * 3) * 0.4
        loops.wind:change({ volume = math.min(0.6, vector.magnitude(weather.wind) * 0.05), fade = 0.5 })
        loops.rain:change({ volume = weather.rain, fade = 0.5 })
        loops.birds:change({ volume = calm * weather.daylight, fade = 0.5 })
        loops.crickets:change({ volume = calm * (1 - weather.daylight), fade = 0.5 })
    end
    if weather.flash > 0.5 and not was_flashing then
        sound.play("sounds/thunder.ogg", { group = "ambience", pitch_variation = 0.2 })
    end
    was_flashing = weather.flash > 0.5 or was_flashing and weather.flash > 0

    walked = walked + (hero.has_footing and vector.magnitude(hero.velocity) * dt or 0)
    if walked > STRIDE then
        walked = 0
        sound.play("sounds/step_" .. math.random(4) .. ".wav", { volume = 0.35 })
    end
end

return hearing
