-- Fire on a thing: a blaze, which `things.set_alight` attaches to it, and which wakes a few times a second.

local axes = require("@std/axes")
local flames = require("./flames")
local looks = require("./looks")
local map = require("./map")
local settings = require("./settings")
local things = require("./things")

local v = vector.create
local DOWN = v(0, -1, 0)
local TURN = map.TURN

---Has a blaze heat what is beside it and downwind, and throw sparks on the ground.
---@param blaze Entity
local function radiate(blaze)
    local center, size, wind = blaze.position, blaze.size, weather.current_wind
    local radius = vector.magnitude(size) / 2
    local range = math.min(1 + radius * 0.5, 3)
    for _, thing in ipairs(world.near(center, radius + things.SEARCH + math.min(vector.magnitude(wind), 20) * 0.4)) do
        if thing ~= blaze.host and (thing.health or thing.burn_time) and thing.alive and blaze.alive then
            local edge = axes.nearest_in_box(blaze, vector.zero, size, thing.position)
            local distance = things.gap(thing, edge)
            if math.min(distance, things.gap(thing, edge + wind * 0.4)) < range then
                things.lick(blaze, thing, distance < 0.6, 0.1 * settings.spread)
            end
        end
    end
    if not blaze.alive or blaze.reach <= 0 or math.random() > 0.6 * settings.spread * (1 - weather.wetness) then
        return
    end
    local angle = math.random() * 2 * math.pi
    local throw = v(math.cos(angle), 0, math.sin(angle)) * (math.max(size.x, size.z) / 2 + 1) + wind * math.random() ^ 2
    local landing = physics.raycast(center + throw, DOWN, size.y + 10)
    if landing then flames.light(landing.point, blaze.reach - vector.magnitude(throw), blaze.attacker) end
end

---@param blaze Entity
---@param count integer
local function blaze_turn(blaze, count)
    local host = blaze.host
    if not host.alive then return blaze:destroy() end
    if map.is_under_water(blaze.position) or math.random() < weather.rain * TURN * 0.3 then
        return blaze:send("douse")
    end
    blaze.left = blaze.left - TURN
    if blaze.left <= 0 then
        local attacker = blaze.attacker
        blaze:destroy()
        return host:send("fuel_spent", attacker)
    end
    blaze:after(map.next_turn(), blaze_turn, blaze, count + 1)
    if count % 2 == 0 then return end
    if host.burn_time and not host.charred and blaze.left < host.burn_time * 0.6 then host:send("char") end
    if host.alive then things.scald(host, blaze, 0.5) end
    if blaze.alive and blaze.reach and count > 8 then radiate(blaze) end
end

world.class("std_blaze", {
    tags = { "fire" },
    on_spawn = function(self)
        self.map = map.get()
        map.tally(self.map, "things", 1)
        map.tally(self.map, "glares", self.is_bright and 1 or 0)
        self:after(TURN * math.random(), blaze_turn, self, 1)
    end,
    on_douse = looks.douse,
    on_destroy = function(self)
        local host = self.host
        if host.alive then
            host.burning, host.blaze = nil, nil
            if host.burn_time then host.burn_time_left = self.left end
        end
        if not self.map.alive then return end
        map.tally(self.map, "things", -1)
        map.tally(self.map, "glares", self.is_bright and -1 or 0)
    end,
})
