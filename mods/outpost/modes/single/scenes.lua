-- The opening and the ending.

local cutscenes = require("@std/cutscenes")
local hero = require("./hero")
local at = require("../../world/places").island.at

local v = vector.create

local scenes = {}

function scenes.opening()
    local village, start, car = at.village.position, at.start.position, at.car.position
    cutscenes.play(function(scene)
        scene:sound("sounds/music.ogg", { group = "music", volume = 0.6 })
        local sea, quay = village + v(-40, 14, 95), village + v(-12, 7, 42)
        scene:shot({ position = sea, to = quay, target = village + v(0, 4, 0), seconds = 7, wait = false })
        scene:fade_in(1)
        scene:banner("outpost-title")
        scene:say("outpost-mara", "outpost-say-opening-1", { seconds = 5.5 })
        scene:shot({ position = car + v(7, 1.5, 5), to = car + v(-6, 2.5, 5), target = car, seconds = 6, wait = false })
        scene:say("outpost-mara", "outpost-say-opening-2", { seconds = 5.5 })
        scene:shot({ position = start + v(-3, 2.2, 1.5), target = car + v(0, 1, 0), blend = 1.2, seconds = 1.4 })
    end)
end

---@param boat Entity
function scenes.ending(boat)
    cutscenes.play(function(scene)
        scene:sound("sounds/victory.ogg", { group = "music" })
        hero.get().intent.move = v(0, 0.6, 0)
        local ahead = boat.position + boat.forward * v(45, 0, 45) + v(0, 3, 0)
        scene:shot({
            position = ahead + v(6, 0, -6),
            to = ahead + v(9, 3, -9),
            target = boat,
            seconds = 6,
            wait = false,
        })
        scene:say("outpost-mara", "outpost-say-ending", { seconds = 5 })
    end)
end

return scenes
