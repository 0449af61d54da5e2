-- Storms that give warning, and then harm whoever is out of shelter: `local storms = require("@std/storms")`.

local axes = require("@std/axes")
local climate = require("@std/climate")
local common = require("@std/common")

local storms = {}

local v = vector.create
---Metres above someone's centre within which a body is a roof.
local HIGHEST_ROOF = 25
---No part of a shelter is further than this from its centre.
local WIDEST_SHELTER = 100
local DEFAULTS = {
    warning = 30,
    duration = 45,
    damage = 4,
    interval = 0,
    warning_weather = "rain",
    weather = "storm",
    warning_notice = "A storm is coming. Find shelter!",
    start_notice = "The storm is here.",
    end_notice = "The storm has passed.",
}

local shared = common.table("storms")

---Returns whether an entity is `sheltered`, in a vehicle that `has_roof`, under a body, or inside a `shelter`.
---@param entity Entity
---@return boolean
function storms.is_sheltered(entity)
    if entity.sheltered or entity.vehicle and entity.vehicle.has_roof then return true end
    local position = entity.position
    local roof = physics.raycast(position, v(0, 1, 0), HIGHEST_ROOF, { ignore = entity })
    if roof and not roof.entity.stance then return true end
    for _, shelter in ipairs(world.near(position, WIDEST_SHELTER, { tag = "shelter" })) do
        local nearest = axes.nearest_in_box(shelter, vector.zero, shelter.size or vector.zero, position)
        if vector.magnitude(nearest - position) < 0.01 then return true end
    end
    return false
end

---Returns "warning" or "raging" with the seconds left of that, or `nil`.
---@return string?, number?
function storms.phase()
    local storm = shared.storm
    if storm and storm.alive and storm.phase then return storm.phase, storm.ends - game.time end
    return nil, nil
end

---@param storm Entity
---@param phase? string
---@param seconds number
---@param notice string
local function enter(storm, phase, seconds, notice)
    storm.phase, storm.ends = phase, game.time + seconds
    for _, player in ipairs(game.players()) do
        player.shared.storm = phase and { phase = phase, ends = storm.ends } or nil
        if notice ~= "" then player:send("std:notice", notice) end
    end
end

---@param entity Entity
---@return boolean
local function can_suffer(entity)
    if entity.fears_storms ~= nil then return entity.fears_storms end
    return entity.stance ~= nil
end

---@param storm Entity
local function rage(storm)
    local victims = {}
    local function note(entity)
        if can_suffer(entity) then table.insert(victims, entity) end
    end
    for _, entity in ipairs(world.all()) do
        note(entity)
    end
    storm.watch = events.on("entity_spawned", note)
    -- Each has its turn once a second, and a tenth of them at a time.
    for turn = 1, math.floor(storm.options.duration * 10) do
        task.wait(0.1)
        for index = turn % 10 + 1, #victims, 10 do
            local victim = victims[index]
            if victim.online and not victim.dead and not storms.is_sheltered(victim) then
                victim:send("damage", { amount = storm.options.damage, kind = "storm" })
            end
        end
    end
    storm.watch:cancel()
end

---@param storm Entity
local function calm(storm)
    local was_raging = storm.phase == "raging"
    enter(storm, nil, 0, was_raging and storm.options.end_notice or "")
    climate.set_weather(storm.weather_before, 15)
    events.emit("storm_ended")
end

---@param storm Entity
local function run(storm)
    local options = storm.options
    repeat
        storm.weather_before = climate.current() or "clear"
        climate.set_weather(options.warning_weather, options.warning * 0.7, math.huge)
        enter(storm, "warning", options.warning, options.warning_notice)
        events.emit("storm_warning", options.warning)
        task.wait(options.warning)
        climate.set_weather(options.weather, 4, math.huge)
        enter(storm, "raging", options.duration, options.start_notice)
        events.emit("storm_started", options.duration)
        rage(storm)
        calm(storm)
        if options.interval > 0 then task.wait(options.interval) end
    until options.interval <= 0
    storm:destroy()
end

---Ends the storm, and those that would have followed it.
function storms.stop()
    local storm = shared.storm
    if not (storm and storm.alive) then return end
    if storm.phase then calm(storm) end
    if storm.alive then storm:destroy() end
end

---Starts a storm with its warning, in place of any other.
---@param options? table Keys in place of those of the section `std_storms`.
function storms.start(options)
    local merged = table.clone(DEFAULTS)
    local settings = data.get("std_storms", DEFAULTS) --[[@as table]]
    for key in pairs(DEFAULTS) do
        merged[key] = settings[key]
    end
    for key, value in pairs(options or {}) do
        if DEFAULTS[key] == nil then error(("a storm has no option `%s`"):format(tostring(key)), 2) end
        if type(value) ~= type(DEFAULTS[key]) then error(("`%s` must be a %s"):format(key, type(DEFAULTS[key])), 2) end
        merged[key] = value
    end
    storms.stop()
    shared.storm = world.spawn("std_storm", { options = merged })
    shared.storm:spawn_task(run, shared.storm)
end

world.class("std_storm", {
    on_destroy = function(self)
        if self.watch then self.watch:cancel() end
        enter(self, nil, 0, "")
    end,
})
world.class("shelter", { tags = { "shelter" }, properties = { size = v(6, 4, 6) } })

return storms
