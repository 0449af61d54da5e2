-- Follows the route as a player would, from what this client sees. It prints the actions, which the test types in.

local FLAT = vector.create(1, 0, 1)
local NEAR = 0.8

local said = {}

---@param topic string
---@param words string
local function say(topic, words)
    if said[topic] ~= words then print(topic .. " " .. words) end
    said[topic] = words
end

---Returns the point after the last stretch of the route that the body is on.
---@param position vector
---@param route vector[]
---@return vector?
local function next_point(position, route)
    local ahead = route[2]
    for index = 2, #route do
        local from, along = route[index - 1] * FLAT, (route[index] - route[index - 1]) * FLAT
        local share = math.clamp(vector.dot(position - from, along) / math.max(vector.dot(along, along), 1e-6), 0, 1)
        if vector.magnitude(from + along * share - position) < NEAR then ahead = route[index] end
    end
    return ahead
end

events.on("frame", function()
    local player = game.player
    local match = player and player.shared.match
    if not (player and match) then return end
    if match.result then
        return say("result", ("%s %d:%d"):format(match.result.winner, match.teams[1].score, match.teams[2].score))
    end
    say("team", match.team)
    local body, route = player.entity, player.shared.route
    if not (body and body.aim and route) or game.frame_count % 3 > 0 then return end
    local point = next_point(body.position * FLAT, route)
    local way = point and (point - body.position) * FLAT or vector.zero
    way = vector.magnitude(way) > NEAR / 2 and vector.normalize(way) or vector.zero
    local sin, cos = math.sin(body.aim.y), math.cos(body.aim.y)
    say("action move", ("%.2f %.2f"):format(way.x * cos - way.z * sin, -way.x * sin - way.z * cos))
    say("action sprint", "on")
end)
