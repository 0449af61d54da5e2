-- The simulation's half of the HUD. It keeps each player's fog of war, and tells their client, in `player.shared.hud`,
-- of the map, the markers and who is near, so that the client never has to search the world.
local common = require("@std/common")
local fog = require("@std/hud/fog")
local support = require("@std/missions/support")

local module = {}

local DEFAULTS = { sight = 200, contact_range = 150, fog = true }
local MOST_MARKERS, MOST_CONTACTS, MOST_REVEALED, INTERVAL = 200, 32, 20000, 0.25

local shared = common.table("hud")
shared.marked = shared.marked or {}
local settings = data.get("std_hud", DEFAULTS) or DEFAULTS

---@param player Player
---@return table
local function state_of(player)
    if not player.shared.hud then
        support.keeper()
        player.shared.hud = { explored = "", markers = {}, contacts = {} }
    end
    return player.shared.hud
end

---Puts an entity on compass and maps as a kind of marker; with `nil`, takes it off.
---@param entity Entity
---@param kind? string
function module.set_marker(entity, kind)
    entity.marker = kind or false
    shared.marked[entity] = kind and true or nil
end

---Lifts a player's fog of war around a place.
---@param player Player
---@param place MissionPlace
---@param radius number
function module.reveal(player, place, radius)
    if support.mismatch(radius, "amount") then error("the radius to reveal must be a number, 0 or more", 2) end
    local state = state_of(player)
    state.explored = fog.reveal(state.explored, support.locate(place), math.min(radius, MOST_REVEALED))
    if fog.count(state.explored) >= fog.MOST_RUNS and not shared.is_fog_full then
        shared.is_fog_full = true
        log.warn("the fog of war has " .. fog.MOST_RUNS .. " runs; only ground beside those can still be explored")
    end
end

---@param player Player
---@param place MissionPlace
---@return boolean
function module.is_explored(player, place)
    return not settings.fog or fog.contains(state_of(player).explored, support.locate(place))
end

---@param player Player
---@return table[]
local function markers_for(player)
    local markers, own = {}, player.entity
    for entity in pairs(shared.marked) do
        if not (entity.dormant or entity.alive and entity.marker) then shared.marked[entity] = nil end
        local is_shown = entity.alive and entity.marker and not entity.dead and entity ~= own
        if is_shown and not (own and (own.vehicle == entity or entity.parent == own)) then
            if entity.marker_known or entity.marker_in_world or module.is_explored(player, entity.position) then
                markers[#markers + 1] = {
                    kind = tostring(entity.marker),
                    entity = entity,
                    position = entity.position,
                    title = entity.title,
                    color = entity.marker_color,
                    in_world = entity.marker_in_world,
                }
            end
        end
    end
    if #markers <= MOST_MARKERS then return markers end
    if not shared.has_too_many then log.warn("there are over " .. MOST_MARKERS .. " markers; the nearest are shown") end
    shared.has_too_many = true
    local center = own and own.position or vector.zero
    table.sort(
        markers,
        function(a, b) return vector.magnitude(a.position - center) < vector.magnitude(b.position - center) end
    )
    return table.move(markers, 1, MOST_MARKERS, 1, {})
end

---Returns the team's members that are near, and the others that have noticed the player.
---@param own Entity
---@return Entity[]
local function contacts_of(own)
    local contacts = {}
    for _, entity in ipairs(world.near(own.position, settings.contact_range, { online = true })) do
        if (entity.stance or entity.awareness) and entity ~= own and not entity.dead then
            if entity.target == own or entity.team and entity.team == own.team then
                contacts[#contacts + 1] = entity
                if #contacts == MOST_CONTACTS then break end
            end
        end
    end
    return contacts
end

local function update()
    local map = shared.map and shared.map.alive and shared.map
    for _, player in ipairs(game.players()) do
        local state, own = state_of(player), player.entity
        if own and settings.fog then module.reveal(player, own.position, settings.sight) end
        state.has_fog = settings.fog
        state.map = map and { image = map.image, center = map.position, size = map.size, title = map.title } or nil
        state.markers = markers_for(player)
        state.contacts = own and contacts_of(own) or {}
    end
end

---@param entity Entity
local function notice_marker(entity)
    if entity.marker then shared.marked[entity] = true end
end

---@param victim Entity
---@param hit? table
---@param taken? number
local function report(victim, hit, taken)
    hit = hit or {}
    local attacker = support.is_entity(hit.attacker) and hit.attacker or nil
    for _, player in ipairs(game.players()) do
        local own = player.entity
        if own and taken and own == victim then
            local from = hit.direction and own.position - hit.direction * 20 or nil
            if attacker and attacker ~= own and hit.kind ~= "blast" and hit.kind ~= "fire" then
                from = attacker.position
            end
            player:send("std:harmed", taken, from)
        elseif own and own == attacker and own ~= victim then
            player:send("std:hit", taken == nil)
        end
    end
end

world.class("map", {
    properties = { size = vector.create(1000, 0, 1000) },
    can_switch_online = false,
    on_spawn = function(self)
        if support.mismatch(self.size, "point") or self.size.x <= 0 or self.size.z <= 0 then
            error("`size` of a map must be [width, 0, depth], in metres above 0", 0)
        end
        if self.image ~= nil then
            local path = tostring(self.image)
            if not vfs.exists(path) then error("the `image` of a map, `" .. path .. "`, does not exist", 0) end
            -- Another mod's client may be the one that draws it.
            if vfs.exists(mod.id .. "/" .. path) then self.image = mod.id .. "/" .. path end
        end
        shared.map = self
    end,
})

if common.is_first("hud") then
    timer.every(INTERVAL, update)
    events.on("entity_spawned", notice_marker)
    events.on("start", function()
        for _, entity in ipairs(world.all()) do
            notice_marker(entity)
        end
    end)
    events.on("damaged", function(victim, hit, taken) report(victim, hit, taken or 0) end)
    events.on("killed", function(victim, hit) report(victim, hit) end)
    events.on("std:missions_cleared", function()
        for _, player in ipairs(game.players()) do
            player.shared.hud = nil
        end
    end)
end

return module
