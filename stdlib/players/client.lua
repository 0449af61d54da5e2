-- The camera of `@std/players`, for client.lua: `local views = require("@std/players/client")`.
-- It runs by itself, and emits `view_placed(view, dt)` in each frame, once the camera is placed.

local axes = require("@std/axes")
local cameras = require("@std/cameras")
local feel = require("./client/feel")
local movement = require("@std/movement")
local pointing = require("./client/pointing")

---@class PlacedView
---@field mode string That of `player.shared.view`, or "shot" or "title".
---@field entity Entity? The player's.
---@field is_first_person boolean Whether the camera is in its eyes.
---@field zoom number
---@field rotation vector Where the player aims, up to this very frame.
---@field bob vector Metres by which to sway what is held.

local ZERO, UP = vector.create(0, 0, 0), vector.create(0, 1, 0)
-- Seconds of the blend into a view.
local BLENDS = { first_person = 0.25, shoulder = 0.25, top = 0.6, chase = 0.6, death = 1.2, spectator = 0 }

local views = {
    ---Their fields can be changed at any time.
    rigs = {
        first_person = cameras.first_person({ fov = 1.2 }),
        shoulder = cameras.spring_arm({ length = 2.8, side = 0.6, lag = 0 }),
        top = cameras.top({ length = 20 }),
        chase = cameras.spring_arm({ height = 1.7, fov = 1.15, lag = 0.12 }),
        death = cameras.spring_arm({ height = 0.5, length = 4.5, lag = 0.3 }),
    },
    ---How much the head bobs and dips; 0 for not at all.
    motion = 1,
    ---Places the camera behind the main menu.
    ---@type fun(dt: number)?
    title = nil,
}

---@type PlacedView
local current = { mode = "title", is_first_person = false, zoom = 1, rotation = ZERO, bob = ZERO }

local director, rigs = cameras.director(), views.rigs
local shown = rigs.first_person ---@type any
local shown_mode, shown_entity, shown_shot, blend_left = nil, nil, nil, 0

-- Where several mods require this module, the copy loaded last places the camera for all.
local leader
events.on("std:view_claim", function(claim) claim.leader = views end)

---@param from number
---@param to number
---@param share number
---@return number
local function swing(from, to, share) return from + axes.wrap(to - from) * share end

---@param entity Entity?
---@param dt number
local function circle(entity, dt)
    if views.title then return views.title(dt) end
    local center, angle = entity and entity.position or ZERO, game.time * 0.05
    camera.look_at(center + vector.create(math.sin(angle) * 18, 7, math.cos(angle) * 18), center + UP * 2)
end

---@param shot table
---@return Rig
local function shoot(shot)
    local rig = {}
    function rig:view()
        self.age = math.max(self.age or 0, game.time - shot.since)
        local share = shot.to and math.min(1, self.age / math.max(shot.seconds or 3, 0.001)) or 0
        local position = shot.position + ((shot.to or shot.position) - shot.position) * share * share * (3 - 2 * share)
        local target = shot.target
        self.pivot = type(target) == "vector" and target or target.alive and target.position or self.pivot
        return { position = position, target = self.pivot, fov = shot.fov }
    end
    return rig
end

---@param rig Rig
---@param view table
---@param entity Entity
---@param rotation vector
---@param dt number
local function follow(rig, view, entity, rotation, dt)
    if view.mode == "chase" then
        local yaw = swing(rig.rotation and rig.rotation.y or rotation.y, rotation.y, 1 - math.exp(-9 * dt))
        local vehicle = entity.vehicle and entity.vehicle.alive and entity.vehicle or entity
        local stretch = 1 + math.min(0.25, vector.magnitude(vehicle.velocity) / 100)
        rig.target, rig.length = vehicle, (view.distance or 8) * stretch
        rig.rotation = vector.create(math.max(-1.4, math.min(0.2, rotation.x - 0.2)), yaw, 0)
    elseif view.mode == "death" then
        local yaw, killer = rig.rotation and rig.rotation.y or rotation.y, view.killer
        local wanted = killer and killer.alive and axes.rotation_of(killer.position - entity.position).y or yaw + 0.1
        rig.rotation = vector.create(killer and -0.4 or -0.7, swing(yaw, wanted, 1 - math.exp(-2 * dt)), 0)
    elseif view.mode == "top" then
        pointing.update(rig, entity, view)
    else
        local height, kick = feel.update(entity, views.motion, dt)
        rig.height, rig.rotation = height, rotation + kick / view.zoom
    end
end

---Chooses the rig, and begins a blend if that, or its subject, has changed.
---@param view table
---@param mode string
---@param entity Entity?
local function choose(view, mode, entity)
    local number = view.shot and view.shot.number
    if mode == shown_mode and entity == shown_entity and number == shown_shot then return end
    local seconds = (entity ~= shown_entity or number ~= shown_shot) and (view.blend or 0) or BLENDS[mode] or 0
    if not shown_mode or shown_mode == "title" then seconds = 0 end
    if mode == "shot" then
        if number == shown_shot then return end
        shown = shoot(view.shot)
    elseif mode == "spectator" then
        shown = cameras.spectator(not camera.position and { position = vector.create(0, 10, 20) } or nil)
    else
        shown = rigs[mode]
    end
    rigs.chase.rotation, rigs.death.rotation = nil, nil
    if entity ~= shown_entity then feel.reset() end
    director.rig = nil
    director:show(shown, seconds)
    shown_mode, shown_entity, shown_shot, blend_left = mode, entity, number, seconds
end

---@param view table
---@param entity Entity?
---@param dt number
local function place(view, entity, dt)
    local mode = view.shot and "shot" or entity and view.mode or "spectator"
    local is_free = not (view.locked or view.shot or game.paused)
    -- The mouse's motion since the last tick is added, so that looking does not lag.
    local unsent = is_free and mode ~= "top" and mode ~= "death" and input.unsent("look") / view.zoom or ZERO
    local rotation = entity and movement.turn(entity.aim or entity.rotation, unsent) or ZERO
    choose(view, mode, entity)
    if mode == "spectator" and is_free then
        local lift = (input.value("jump") and 1 or 0) - (input.value("crouch") and 1 or 0)
        local move = (input.value("move") + vector.create(0, 0, lift)) * (input.value("sprint") and 4 or 1)
        shown:fly(move, input.value("look") + input.value("turn") * 1.5 * game.real_dt, game.real_dt)
    elseif entity and mode ~= "shot" and mode ~= "spectator" then
        follow(shown, view, entity, rotation, dt)
    end
    director.zoom, blend_left = mode == "shot" and 1 or view.zoom, blend_left - dt
    director:update(dt)
    camera.capture_pointer(mode ~= "top")
    current.mode, current.zoom, current.rotation, current.bob = mode, director.zoom, rotation, feel.bob
    current.is_first_person = mode == "first_person" and blend_left <= 0.05
    if view.is_waiting then
        hud.rect({ width = hud.width, height = 720, color = "#0c0f14" })
        hud.text("Loading", { anchor = "center", size = 24 })
    end
end

events.on("frame", function(dt)
    if not leader then
        local claim = {}
        events.emit("std:view_claim", claim)
        leader = claim.leader
        leader.title = leader.title or views.title
    end
    local player = game.player
    local view, entity = player and player.shared.view, player and player.entity
    if leader ~= views or not (view and view.mode or game.at_title) then return end
    current.entity = entity
    if game.at_title then
        shown_mode, current.mode, current.is_first_person = "title", "title", false
        circle(entity, dt)
    else
        place(view, entity, dt)
    end
    events.emit("view_placed", current, dt)
end)

return views
