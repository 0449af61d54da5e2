-- The campaign's heroes, one for each player: what they carry, their checkpoints and their score.

local items = require("@std/items")
local players = require("@std/players")

local v = vector.create
local START = require("../../world/places").island.at.start
local tuning = assert(data.get("outpost_campaign"))
local points = assert(data.get("outpost_score"))
-- Metres within which a jeep counts as at hand.
local NEARBY = 45
-- Metres between the first hero and one who joins.
local ELBOW_ROOM = 2.5

local hero = {}

-- All that the story has handed out, for those who come late; and where the dead come back.
local gifts, checkpoint = {}, nil

function hero.reset()
    gifts, checkpoint = {}, nil
end

---Returns the hero whom the story follows: that of the first player who is here. A hero is the same entity through all
---deaths.
---@return Entity
function hero.get()
    for _, player in ipairs(game.players()) do
        if player.entity and player.entity.is_hero then return player.entity end
    end
    return assert(world.find("hero"))
end

---Returns how far the nearest hero is from a point.
---@param point vector
---@return number
function hero.distance(point)
    local least = vector.magnitude(hero.get().position - point)
    for _, player in ipairs(game.players()) do
        if player.entity then least = math.min(least, vector.magnitude(player.entity.position - point)) end
    end
    return least
end

---@param entity Entity
---@param list string[] Items, each perhaps with a count.
local function hand(entity, list)
    for _, entry in ipairs(items.parse(list)) do
        entity:give(entry.name, entry.count)
    end
end

---Gives each hero the same.
---@param list string[] Items, each perhaps with a count.
function hero.give(list)
    table.move(list, 1, #list, #gifts + 1, gifts)
    for _, entity in ipairs(world.all("hero")) do
        if entity.is_hero then hand(entity, list) end
    end
    sound.play("sounds/pickup.wav")
end

---Gives a player a hero: the first at the start, and any other beside the first.
---@param player Player
function hero.join(player)
    local frailty = assert(data.get("outpost_difficulty"))[mod.settings.difficulty]
    local fields = { is_hero = true, items = tuning.kit, frailty = frailty, drops = false, max_attackers = 2 }
    local place = { position = START.position + v(0, 1, 0), rotation = START.rotation, fields = fields }
    local first = world.find("hero") and hero.get()
    if first then
        local right = v(-first.forward.z, 0, first.forward.x)
        place.position, place.rotation = first.position + right * ELBOW_ROOM + v(0, 1, 0), first.aim
    else
        fields.name = "hero"
    end
    local entity = players.spawn(player, "hero", place)
    hand(entity, gifts)
    entity:equip("outpost_pistol")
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
    for _, player in ipairs(checkpoint and game.players() or {}) do
        player:send("std:notice", "outpost-checkpoint")
    end
    checkpoint = { position = position, yaw = math.atan2(position.x - ahead.x, position.z - ahead.z) }
    mod.shared.checkpoint = position
end

---Brings a dead hero back at the checkpoint, with all that they carried and a jeep.
---@param entity Entity
function hero.come_back(entity)
    task.wait(tuning.respawn_time)
    local place = checkpoint or { position = START.position, yaw = START.rotation.y }
    local beside = place.position + v(math.cos(place.yaw), 0, -math.sin(place.yaw)) * 3
    entity:revive(beside + v(0, 1.2, 0))
    players.place(entity, beside + v(0, 1.2, 0))
    entity:face(place.yaw)
    hero.supply_jeep(place.position, place.yaw)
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
