-- Shows each player of capture the flag a route: red's to the enemy's flag and home again, and blue's to a post.

local match = require("@std/match")
local at = require("@outpost").places.arena.at

---@param member Member
---@return vector
local function goal_of(member)
    if member.team == "blue" then return at.point_c.position end
    for _, flag in ipairs(world.all("outpost:team_flag")) do
        if flag.carrier == member.entity then return at.red_flag.position end
    end
    return at.blue_flag.position
end

local function guide()
    while true do
        for _, member in ipairs(match.phase() == "play" and #match.members() == 2 and match.members() or {}) do
            local body = match.living_entity(member)
            if body then member.player.shared.route = nav.path(body.position, goal_of(member), { snap = 4 }) end
        end
        task.wait(0.5)
    end
end

events.on("start", function() task.spawn(guide) end)
events.on("flag_captured", function(_, member) print("captured by " .. member.name) end)
events.on("match_ended", function(winner) print("won by " .. tostring(winner)) end)
