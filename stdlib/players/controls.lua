-- One tick of a player: from their actions to their entity's `intent` and `aim`, and to what their client is shown.

local axes = require("@std/axes")
local common = require("@std/common")
local falling = require("./falling")
local interaction = require("@std/interaction")
local looking = require("./looking")
local movement = require("@std/movement")
local orders = require("./orders")
local prediction = require("./prediction")

local controls = {}

local ZERO = vector.create(0, 0, 0)
local PROMPT_TICKS = 6

-- `views` are those that the action `view` goes through.
local shared = common.table("players")
shared.views = shared.views or { "first_person", "shoulder" }

---@param views string[]
function controls.set_views(views) shared.views = views end

---Returns what the library keeps for a player. It starts afresh with each mode.
---@param player Player
---@return table
function controls.of(player)
    if not (type(player) == "table" and player.set_context) then
        error("this needs a player\nhelp: that of a character is `entity.player`, and a bot has none", 3)
    end
    if not (player.controls and player:in_context("playing")) then
        player:set_context("playing", true)
        local chosen = player.controls and player.controls.chosen
        if chosen and not table.find(shared.views, chosen) then chosen = nil end
        player.controls = { locks = {}, owned = {}, turning = 0, idle = 0, chosen = chosen }
        player.shared.view, player.shared.prompt, player.respawn_position = { zoom = 1 }, nil, nil
    end
    return player.controls
end

---Lets go of an order from the top view.
---@param state table
function controls.drop_order(state)
    if state.order then state.order.search:cancel() end
    state.order, state.next_order = nil, nil
end

---Notices that the player's entity has changed, also by a plain `player:possess`.
---@param player Player
---@param state table
function controls.adopt(player, state)
    local old, new = state.entity, player.entity
    if old == new then return end
    state.entity, state.heading, player.shared.prompt = new, nil, nil
    state.start, state.fell_from = new and new.position, nil
    controls.drop_order(state)
    if old and old.alive and old.player == player then
        old.player = nil
        if old.halt then old:halt() end
    end
    if new then new.player = player end
    events.emit("possessed", player, new, old)
end

---From above, the keys move along the map and the character faces the way that it goes.
---@param entity Entity
---@param state table
---@param move vector
local function steer_from_above(entity, state, move)
    local waiting = state.next_order
    if waiting and (waiting.points or not state.order) then
        controls.drop_order(state)
        state.order = waiting
    end
    entity.intent.move = ZERO
    if move ~= ZERO then
        controls.drop_order(state)
        local way = vector.create(move.x, 0, -move.y)
        entity.aim = axes.rotation_of(way)
        entity:move_toward(way, vector.magnitude(move))
    elseif state.order and not orders.follow(entity, state.order) then
        state.order = nil
    end
end

---@param player Player
---@param state table
---@param entity Entity
---@param dt number
local function steer(player, state, entity, dt)
    local intent, view, move = entity.intent, player.shared.view, player:action("move")
    intent.sprint, intent.crouch = player:action("sprint"), player:action("crouch")
    intent.jump = player:action("jump") or player:action("handbrake")
    intent.fire, intent.alt_fire = player:action("fire"), player:action("alt_fire")
    intent.reload, intent.use = player:action("reload"), player:action("use")
    if view.mode == "top" and not entity.vehicle then return steer_from_above(entity, state, move) end

    local look, haste = looking.turn(player:action("look"), player:action("turn"), state.turning, dt)
    local throttle = player:action("throttle")
    look, state.turning = look / view.zoom, haste
    if entity.vehicle and entity.vehicle.alive and not entity.vehicle.is_mount then
        look = looking.ride(entity, state, entity.vehicle.driver == entity, look, dt)
    else
        state.heading = nil
    end
    if look ~= ZERO then entity.aim = movement.turn(entity.aim, look) end
    intent.move = throttle ~= 0 and vector.create(move.x, throttle, 0) or move
    if entity.motor then entity.motor.toward = false end
end

---@param entity Entity
---@return number
local function zoom_of(entity)
    if entity.zoom then return entity.zoom end
    local weapon = entity.intent and entity.intent.alt_fire and entity.weapon_def and entity:weapon_def()
    return weapon and weapon.zoom or 1
end

---Writes only a prompt that differs, so that nothing is sent while it holds.
---@param player Player
---@param new Prompt?
local function show_prompt(player, new)
    local old = player.shared.prompt
    local is_same = old and new and old.entity == new.entity and old.label == new.label and old.title == new.title
    if not is_same then player.shared.prompt = new end
end

---@param player Player
---@param name string
---@param is_on boolean
local function switch(player, name, is_on)
    if player:in_context(name) ~= is_on then player:set_context(name, is_on) end
end

---@param player Player
---@param dt number
function controls.update(player, dt)
    local state, views = controls.of(player), shared.views
    controls.adopt(player, state)
    if player.entity then falling.update(player, state, player.entity) end
    local entity = player.entity
    state.is_away = nil
    if player:pressed("view") and state.chosen ~= "spectator" then
        state.chosen = views[(table.find(views, state.chosen or views[1]) or 0) % #views + 1]
    end

    local view, chosen = player.shared.view, state.chosen or views[1]
    local vehicle = entity and entity.vehicle
    local is_riding = vehicle and vehicle.alive and not vehicle.is_mount or false
    if not entity or chosen == "spectator" then
        view.mode = "spectator"
    elseif entity.dead then
        view.mode = "death"
    else
        view.mode = is_riding and chosen ~= "top" and "chase" or chosen
    end
    view.distance = is_riding and vehicle.camera_distance or nil
    view.killer = view.mode == "death" and view.killer or nil
    view.zoom = entity and (view.mode == "first_person" or view.mode == "shoulder") and math.max(1, zoom_of(entity))
        or 1
    view.is_waiting = entity and entity.placing and true or nil
    switch(player, "driving", is_riding and vehicle.driver == entity)
    switch(player, "on_foot", not is_riding)
    switch(player, "top_view", view.mode == "top")
    if view.mode ~= "top" or view.locked or entity and entity.locked then controls.drop_order(state) end

    if not (entity and entity.intent and entity.aim) then return prediction.choose(player, state, nil) end
    if view.locked or view.mode == "spectator" or view.mode == "death" then
        player.shared.prompt = nil
        -- Once only, so that a cutscene can then steer it.
        if not state.is_halted and entity.halt then entity:halt() end
        state.is_halted = true
        return prediction.choose(player, state, nil)
    end
    state.is_halted = false
    steer(player, state, entity, dt)
    prediction.choose(player, state, (view.mode ~= "top" or entity.vehicle) and entity or nil)
    if game.tick % PROMPT_TICKS == 0 and entity.alive and entity.eye then
        show_prompt(player, interaction.prompt(entity))
    end
end

return controls
