-- The campaign's hero: what they carry, their checkpoints and their score.

local players = require("@std/players")

local v = vector.create
local tuning = assert(data.get("outpost_campaign"))
local points = assert(data.get("outpost_score"))
-- Metres within which a jeep counts as at hand.
local NEARBY = 45

local hero = {}

---Returns the hero, who is the same entity through all deaths.
---@return Entity
function hero.get() return assert(world.find("hero")) end

---Returns how far the hero is from a point.
---@param point vector
---@return number
function hero.distance(point) return vector.magnitude(hero.get().position - point) end

---@param list string[] Items, each perhaps with a count.
function hero.give(list)
    for _, entry in ipairs(list) do
        local name, count = entry:match("^(%S+) ?(%d*)$")
        hero.get():give(name, tonumber(count))
    end
    sound.play("sounds/pickup.wav")
end

---Parks a jeep at a place, unless there is a sound one near it.
---@param position vector
---@param yaw number
function hero.supply_jeep(position, yaw)
    for _, jeep in ipairs(world.near(position, NEARBY, "jeep")) do
        if not jeep.dead then return end
    end
    world.spawn("jeep", { position = position + v(0, 1.2, 0), rotation = v(0, yaw, 0), marker = "vehicle" })
end

---Sets where the hero comes back: on a road at `position`, facing `ahead`.
---@param position vector
---@param ahead vector
function hero.checkpoint(position, ahead)
    local yaw = math.atan2(position.x - ahead.x, position.z - ahead.z)
    for _, player in ipairs(game.players()) do
        if player.checkpoint then player:send("std:notice", "outpost-checkpoint") end
        player.checkpoint = { position = position, yaw = yaw }
    end
end

---Brings a dead hero back at the checkpoint, with all that they carried and a jeep.
---@param entity Entity
function hero.come_back(entity)
    task.wait(tuning.respawn_time)
    local checkpoint = entity.player.checkpoint
    local beside = checkpoint.position + v(math.cos(checkpoint.yaw), 0, -math.sin(checkpoint.yaw)) * 3
    entity:revive(beside + v(0, 1.2, 0))
    players.place(entity, beside + v(0, 1.2, 0))
    entity:face(checkpoint.yaw)
    hero.supply_jeep(checkpoint.position, checkpoint.yaw)
    events.emit("outpost:came_back", entity)
end

---Adds one to a figure of the score, while the campaign is being played.
---@param figure "kill"|"marked"|"bonus"|"death"
function hero.count(figure)
    local tally = mod.shared.tally
    if tally then tally[figure] = tally[figure] + 1 end
end

---Returns the figures so far, with the `seconds` and the `score`.
---@return table
function hero.result()
    local result = table.clone(mod.shared.tally)
    result.seconds = math.floor(game.time - result.began)
    result.score = math.max(0, points.par_time - result.seconds) * points.second
    for _, figure in ipairs({ "kill", "marked", "bonus", "death" }) do
        result.score = result.score + result[figure] * points[figure]
    end
    result.score = math.max(0, result.score)
    return result
end

return hero
