-- One team escorts the VIP across the arena to the escape zone, and the other hunts him. They swap each round.

local ai = require("@std/ai")
local arena = require("./arena")
local looks = require("../looks/people")
local match = require("@std/match")
local players = require("@std/players")

local tuning = assert(data.get("outpost_vip"))
local v = vector.create
local COWER = { goal = "outpost_cower", fight = "never" }

---@type Entity, Entity, string, string
local vip, zone, escorts, hunters

world.class("vip", {
    components = { "character", "life", "ai" },
    model = looks.trader({ shirt = "#ffffff", vest = "#ffc94d", trousers = "#f0e9da", headwear_color = "#ffc94d" }),
    properties = assert(data.get("outpost_vip_person")),
    can_switch_offline = false,
    on_defend = function(_, hit)
        if match.phase() ~= "play" then hit.amount = 0 end
    end,
    on_die = function(_, hit)
        local killer = hit.attacker and match.member(hit.attacker)
        if killer and killer.team == hunters then match.score(killer, 0, tuning.reward) end
        match.end_round(hunters, "outpost-vip-killed")
    end,
})

world.class("escape_zone", {
    properties = { title = "outpost-vip-zone", marker = "house", marker_color = "#8fdc7a", marker_in_world = true },
    model = {
        parts = {
            { shape = "cylinder", radius = tuning.zone_radius, height = 0.12, color = "#205028", additive = true },
            { shape = "cylinder", radius = 0.3, height = 40, offset = v(0, 20, 0), color = "#309040", additive = true },
        },
    },
})

---@param round integer
local function on_round(round)
    if vip and vip.alive then vip:destroy() end
    if zone and zone.alive then zone:destroy() end
    escorts, hunters = round % 2 == 1 and "red" or "blue", round % 2 == 1 and "blue" or "red"
    match.set_goal(escorts, "outpost-vip-escort")
    match.set_goal(hunters, "outpost-vip-hunt")

    -- The arena is the same after a half turn.
    local turn, ways = escorts == "red" and v(1, 1, 1) or v(-1, 1, -1), tuning.ways
    zone = world.spawn("escape_zone", { position = arena.at.escape.position * turn })
    vip = arena.put("vip", escorts .. "_base", { team = escorts })
    vip.way = arena.at[ways[math.random(#ways)]].position * turn
    players.place(vip, vip.position)
    vip:order(COWER)
    mod.shared.vip = vip
end

---He moves only while one of his team is near.
local function on_update()
    if vector.magnitude(vip.position - zone.position) <= tuning.zone_radius then
        return match.end_round(escorts, "outpost-vip-escaped")
    end
    local is_escorted = false
    for _, member in ipairs(match.members(escorts)) do
        local escort = match.living_entity(member)
        if escort and vector.magnitude(escort.position - vip.position) <= tuning.escort_range then
            is_escorted = true
        end
    end
    if vip.way and vector.magnitude(vip.position - vip.way) < tuning.zone_radius then vip.way = nil end
    vip:order(is_escorted and { goal = "go_to", to = vip.way or zone, fight = "never" } or COWER)
end

ai.behavior("outpost_cower", { plan = function() return { { action = "wait", seconds = 5, crouch = true } } end })

---@param member Member
---@return Order
local function choose_order(member)
    local is_odd = table.find(match.members(member.team), member) % 2 == 1
    if member.team == hunters then
        return is_odd and { goal = "attack", to = vip } or { goal = "hunt", to = vip, radius = 25 }
    end
    return is_odd and { goal = "hunt", to = vip, radius = 25 } or { goal = "follow", to = vip, radius = 5 }
end

arena.mode("vip", function()
    arena.start({
        section = "outpost_vip",
        on_round = on_round,
        on_update = on_update,
        choose_order = choose_order,
        on_time_up = function() return hunters end,
    })
end)
