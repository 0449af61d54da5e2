-- What only this player hears: the weather, the sea and the wildlife.

-- Metres above the sea at which it is heard no more.
local SURF_HEIGHT = 16

---@param name string
---@return Sound
local function ambience(name)
    return sound.play("sounds/" .. name .. ".ogg", { group = "ambience", loop = true, volume = 0 })
end

---@type table<string, Sound>?
local loops
local was_flashing = false

local hearing = {}

function hearing.update()
    loops = loops
        or {
            wind = ambience("wind"),
            rain = ambience("rain"),
            sea = ambience("sea"),
            birds = ambience("birds"),
            crickets = ambience("crickets"),
        }
    if game.frame_count % 30 == 1 then
        local calm = math.max(0, 1 - weather.rain * 3) * 0.4
        local height = weather.sea_level and camera.position and camera.position.y - weather.sea_level or SURF_HEIGHT
        loops.wind:change({ volume = math.min(0.6, vector.magnitude(weather.wind) * 0.04), fade = 0.5 })
        loops.rain:change({ volume = weather.rain, fade = 0.5 })
        loops.sea:change({ volume = math.clamp(1 - height / SURF_HEIGHT, 0, 1) * 0.5, fade = 0.5 })
        loops.birds:change({ volume = calm * weather.daylight, fade = 0.5 })
        loops.crickets:change({ volume = calm * (1 - weather.daylight), fade = 0.5 })
    end
    if weather.flash > 0.5 and not was_flashing then
        sound.play("sounds/thunder.ogg", { group = "ambience", pitch_variation = 0.2 })
    end
    was_flashing = weather.flash > 0.5 or was_flashing and weather.flash > 0
end

return hearing
