-- Players and their characters: `local players = require("@std/players")`.
-- It declares the default actions, and writes them into the `intent` and `aim` of whatever each player possesses.

local common = require("@std/common")
local controls = require("./players/controls")
local humanoid = require("@std/humanoid")
local orders = require("./players/orders")
local placing = require("./players/placing")
require("@std/character")
require("@std/life")
require("./players/actions")

---@class SpawnOptions
---@field area string? The tag of the entities in one of which it appears.
---@field position vector? In place of an area.
---@field rotation vector? Where it looks; as the area faces by default.
---@field fields table? For `world.spawn`.
---@field blend number? Seconds in which the camera goes over to it.

---@class Shot
---@field position vector Where the camera is.
---@field target vector|Entity What it looks at.
---@field fov number?
---@field blend number? Seconds to get there; a cut by default.
---@field to vector? Where the camera moves to, in `seconds`.
---@field seconds number?

local players = { place = placing.place }

local VIEWS = { first_person = true, shoulder = true, top = true, spectator = true }
local SPAWN_OPTIONS = { "area", "position", "rotation", "fields", "blend" }

world.class("default_player", { components = { "character", "life" }, model = humanoid.model({}) })
world.class("player_start", { tags = { "player_start" }, properties = { radius = 0 } })

---@param name any
local function check_view(name)
    if VIEWS[name] then return end
    error(("unknown view `%s`\nhelp: use first_person, shoulder, top or spectator"):format(tostring(name)), 3)
end

---@param options any
local function check_spawn_options(options)
    if type(options) ~= "table" then error("the options must be a table, such as { position = ... }", 3) end
    for key in pairs(options) do
        if not table.find(SPAWN_OPTIONS, key) then
            local message = "`spawn` has no option `%s`; it has %s\nhelp: the character's own go in `fields`"
            error(message:format(tostring(key), table.concat(SPAWN_OPTIONS, ", ")), 3)
        end
    end
    if options.position ~= nil and type(options.position) ~= "vector" then
        error("`position` must be a vector, such as vector.create(0, 1, 0)", 3)
    end
end

---Gives a player an entity to control; with `nil`, they spectate.
---@param player Player
---@param entity Entity?
---@param blend number? Seconds in which the camera goes over; 0.6 by default.
function players.possess(player, entity, blend)
    local state, rival = controls.of(player), entity and entity.player
    if rival and rival ~= player and rival.entity == entity then players.possess(rival, nil) end
    for index = #state.owned, 1, -1 do
        if not (state.owned[index].alive or state.owned[index].dormant) then table.remove(state.owned, index) end
    end
    if entity and not table.find(state.owned, entity) then table.insert(state.owned, entity) end
    player:possess(entity)
    player.shared.view.blend = blend or 0.6
    controls.adopt(player, state)
end

---Makes a character, puts it on the ground and gives it to a player. Any that they had stays theirs to `switch` to.
---One who is just coming back to a server keeps the living character that they left.
---@param player Player
---@param class string? A class or an archetype; a plain figure by default.
---@param options SpawnOptions?
---@return Entity
function players.spawn(player, class, options)
    local state, given = controls.of(player), options or {}
    check_spawn_options(given)
    local kept = state.is_away and table.find(game.players(), player) and player.entity
    if kept and not kept.dead then return kept end
    local where = given.position or given.area and placing.need_area(given.area)
    where = where or player.respawn_position or placing.area("player_start") or vector.create(0, 0, 0)

    local fields = table.clone(given.fields or {})
    fields.position, fields.player = type(where) == "vector" and where or where.position, player
    local entity = world.spawn(class or "default_player", fields)
    state.last_spawn = { class = class and data.get(class) and class or entity.class, options = given }
    players.possess(player, entity, given.blend or 0)
    placing.place(entity, where)
    if given.rotation and entity.face then
        entity:face(given.rotation.y)
        entity.aim = given.rotation
    end
    return entity
end

---Gives a player a new character like their last. A dead one stays as a corpse, and a living one is destroyed.
---@param player Player
---@param options SpawnOptions? By default as before, but at `player.respawn_position` if there is one.
---@return Entity
function players.respawn(player, options)
    local last, old = controls.of(player).last_spawn, player.entity
    local given = table.clone(last and last.options or {})
    if player.respawn_position or options and (options.area or options.position) then
        given.area, given.position, given.rotation = nil, nil, nil
    end
    check_spawn_options(options or {})
    for key, value in pairs(options or {}) do
        given[key] = value
    end
    local class = last and last.class or old and old.class
    if old and not old.dead then old:destroy() end
    return players.spawn(player, class, given)
end

---Returns the living characters that a player has possessed, and that no other player has now.
---@param player Player
---@return Entity[]
function players.characters(player)
    local state, kept = controls.of(player), {}
    for _, entity in ipairs(state.owned) do
        if entity.alive and not entity.dead and (entity.player or player) == player then kept[#kept + 1] = entity end
    end
    state.owned = kept
    return table.clone(kept)
end

---Goes over to the next of a player's characters, and returns it; `nil` if none lives.
---@param player Player
---@param blend number?
---@return Entity?
function players.switch(player, blend)
    local owned = players.characters(player)
    if #owned == 0 then return nil end
    local entity = owned[(player.entity and table.find(owned, player.entity) or 0) % #owned + 1]
    players.possess(player, entity, blend)
    return entity
end

---While a player has any reason to be locked, all actions below priority 10 are at rest.
---@param player Player
---@param reason string
---@param is_on boolean
function players.lock(player, reason, is_on)
    local locks = controls.of(player).locks
    if type(reason) ~= "string" then error('a lock needs a reason, as in players.lock(player, "intro", true)', 2) end
    locks[reason] = is_on and true or nil
    player.shared.view.locked = next(locks) ~= nil
    player:set_context("locked", player.shared.view.locked)
end

---@param player Player
---@param view "first_person"|"shoulder"|"top"|"spectator"
function players.set_view(player, view)
    check_view(view)
    controls.of(player).chosen = view
end

---Sets the views that the action `view` goes through, for all players. They start in the first.
---@param views string[]
function players.set_views(views)
    check_view(views[1])
    for _, view in ipairs(views) do
        check_view(view)
    end
    controls.set_views(table.clone(views))
end

---Takes a player's camera for a shot; with `nil`, gives it back.
---@param player Player
---@param shot Shot?
---@param blend number? Seconds in which it goes back; a cut by default.
function players.set_shot(player, shot, blend)
    if shot and (type(shot.position) ~= "vector" or not shot.target) then
        error("a shot needs a `position`, which is a vector, and a `target`", 2)
    end
    local state = controls.of(player)
    local view, copy = player.shared.view, shot and table.clone(shot) --[[@as table?]]
    state.shots = (state.shots or 0) + 1
    if copy then
        copy.number, copy.since = state.shots, game.time
    end
    view.shot, view.blend = copy, shot and shot.blend or blend or 0
end

if common.is_first("players") then
    events.on("tick", function(dt)
        for _, player in ipairs(game.players()) do
            controls.update(player, dt)
        end
    end)

    events.on("player_left", function(player)
        local state, entity = controls.of(player), player.entity
        state.is_away = true
        controls.drop_order(state)
        if entity and entity.halt then entity:halt() end
    end)

    events.on("killed", function(entity, hit)
        local view = entity.player and entity.player.shared.view
        if view and hit.attacker ~= entity then view.killer = hit.attacker end
    end)

    net.on("std:click", function(player, point, target_id)
        local state, entity = controls.of(player), player.entity
        if player.shared.view.mode ~= "top" or not (entity and entity.move_toward) then return end
        -- One search at a time, however fast a client clicks.
        if not state.next_order then state.next_order = orders.new(entity, point, target_id) end
    end)
end

return players
