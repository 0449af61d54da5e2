-- Cutscenes. Skipping one does not end its function: that runs on with no waits, so it leaves the same world behind.
local common = require("@std/common")
local players = require("@std/players")
local sequences = require("@std/sequences")
local support = require("@std/missions/support")

---@class SceneShot
---@field position MissionPlace Where the camera is.
---@field target MissionPlace What it looks at. It follows an entity.
---@field to? MissionPlace Where the camera travels to, over `seconds`.
---@field seconds? number How long the scene waits on it; by default, not at all.
---@field wait? boolean With `false`, the scene goes on while the camera travels.
---@field blend? number Seconds in which the camera gets there; by default it cuts.
---@field fov? number

---@class CutsceneOptions
---@field players? Player[] Who watches; by default, all.
---@field skippable? boolean True by default.
---@field blend? number Seconds in which the camera returns at the end; 0.8 by default.

---@class Scene
---@field is_skipped boolean
---@field players Player[]
---@field package shown table What clients see as `player.shared.cutscene`.
---@field package votes table<integer, boolean> The ids of the players who want to skip.
---@field package sounds Sound[]
---@field package shielded Entity[]
---@field package thread? thread The task that runs its function.
local Scene = {}
Scene.__index = Scene

local cutscenes = {}

local OPTIONS = { players = "table", skippable = "boolean", blend = "amount" }
local SHOT = {
    position = "place",
    target = "place",
    to = "place",
    seconds = "amount",
    wait = "boolean",
    blend = "amount",
    fov = "amount",
}
local SECONDS_TO_SKIP = 0.6

local missions = common.table("missions")

---Waits, unless the scene is skipped.
---@param seconds number
function Scene:wait(seconds)
    support.wait_until(function() return self.is_skipped end, seconds)
end

---Places the camera.
---@param shot SceneShot
function Scene:shot(shot)
    support.check("a shot", shot, SHOT)
    if not (shot.position and shot.target) then error("a shot needs a `position` and a `target`", 0) end
    local subject = support.entity(shot.target)
    local view = {
        position = support.locate(shot.position),
        target = subject and subject.online and subject or support.locate(shot.target),
        to = shot.to and support.locate(shot.to),
        seconds = shot.seconds,
        blend = shot.blend,
        fov = shot.fov,
    }
    for _, player in ipairs(self.is_skipped and {} or self.players) do
        players.set_shot(player, table.clone(view))
    end
    if shot.wait ~= false then self:wait(shot.seconds or 0) end
end

---Returns a copy of some options that is for a scene's watchers.
---@param scene Scene
---@param options any
---@return any
local function for_watchers(scene, options)
    if options ~= nil and type(options) ~= "table" then return options end
    local copy = table.clone(options or {})
    copy.players = scene.players
    return copy
end

---Shows a line of dialogue, and waits for its end.
---@param speaker? string|Entity
---@param text string
---@param options? LineOptions
function Scene:say(speaker, text, options)
    if self.is_skipped then return end
    local seconds, voices = sequences.show_line(speaker, text, for_watchers(self, options))
    table.move(voices, 1, #voices, #self.sounds + 1, self.sounds)
    self:wait(seconds)
end

---Shows large words. It does not wait.
---@param title string
---@param options? BannerOptions
function Scene:banner(title, options)
    if not self.is_skipped then sequences.banner(title, for_watchers(self, options)) end
end

---Plays a sound, which skipping stops. It does not wait.
---@param file string
---@param options? SoundOptions
function Scene:sound(file, options)
    if not self.is_skipped then table.insert(self.sounds, sound.play(file, options)) end
end

---@param scene Scene
---@param to number
---@param seconds number
local function fade(scene, to, seconds)
    scene.shown.fade = { from = 1 - to, to = to, began = game.time, seconds = seconds }
    scene:wait(seconds)
end

---Fades to black, and waits for that.
---@param seconds? number
function Scene:fade_out(seconds) fade(self, 1, seconds or 1) end

---Fades from black, and waits for that.
---@param seconds? number
function Scene:fade_in(seconds) fade(self, 0, seconds or 1) end

---Takes an entity's centre to a place in a straight line, and waits for that. A character faces that way and walks.
---@param who Entity|string
---@param place MissionPlace
---@param seconds number
function Scene:move(who, place, seconds)
    local entity, to, began = support.entities(who)[1], support.locate(place), game.time
    local from = entity.position
    local way = vector.create(to.x - from.x, 0, to.z - from.z)
    local walks = entity.move_toward ~= nil and vector.magnitude(way) > 0.01
    if walks then
        local yaw = math.atan2(-way.x, -way.z)
        entity.aim, entity.rotation = vector.create(0, yaw, 0), vector.create(0, yaw, 0)
    end
    while entity.alive and not self.is_skipped and not support.has_passed(began, seconds) do
        entity.position = from + (to - from) * ((game.time - began) / seconds)
        if walks then entity:move_toward(way, math.min(1, vector.magnitude(way) / seconds / entity.walk_speed)) end
        task.wait()
    end
    if not entity.alive then return end
    if walks then entity:halt() end
    entity.velocity = vector.zero
    entity:teleport(to)
end

---Plays a clip, and waits for its length unless `options.loop` is set. Skipping jumps to its end.
---@param who Entity|string
---@param clip string
---@param options? ClipOptions
function Scene:animate(who, clip, options)
    local entity, playing = support.entities(who)[1], table.clone(options or {})
    entity:play(clip, playing)
    if playing.loop then return end
    local length = entity:clip_length(clip)
    self:wait(length / math.max(playing.speed or 1, 0.01))
    if not (self.is_skipped and entity.alive) then return end
    playing.start, playing.fade = length, 0
    entity:play(clip, playing)
end

---@param scene Scene
local function open(scene)
    missions.scene = scene
    for _, player in ipairs(scene.players) do
        player.shared.cutscene, player.shared.line = scene.shown, nil
        players.lock(player, "cutscene", true)
        player:set_context("cutscene", true)
        if player.entity and not player.entity.invulnerable then
            player.entity.invulnerable = true
            table.insert(scene.shielded, player.entity)
        end
    end
    events.emit("cutscene_started", scene)
end

---@param scene Scene
---@param blend number
local function close(scene, blend)
    missions.scene = nil
    for _, player in ipairs(scene.players) do
        player.shared.cutscene, player.shared.line = nil, nil
        if scene.is_skipped then player.shared.banner = nil end
        players.set_shot(player, nil, blend)
        players.lock(player, "cutscene", false)
        player:set_context("cutscene", false)
    end
    for _, entity in ipairs(scene.shielded) do
        if entity.alive then entity.invulnerable = false end
    end
    for _, playing in ipairs(scene.is_skipped and scene.sounds or {}) do
        playing:stop(0.2)
    end
end

---Plays a cutscene, after any that is playing, and waits for its end. Returns whether it was skipped.
---@param script fun(scene: Scene)
---@param options? CutsceneOptions
---@return boolean
function cutscenes.play(script, options)
    options = options or {}
    support.check("a cutscene", options, OPTIONS)
    if type(script) ~= "function" then error("a cutscene needs a function, which is given the scene", 0) end
    if missions.scene and missions.scene.thread == coroutine.running() then
        error("a cutscene cannot play another; call that one's function with this scene", 0)
    end
    -- The first player joins after the mode's `run` has begun.
    if game.tick == 0 then task.wait() end
    support.wait_until(function() return not missions.scene end)

    local shown = { skippable = options.skippable ~= false, hold = SECONDS_TO_SKIP }
    local scene = setmetatable({ is_skipped = false, shown = shown, votes = {}, sounds = {}, shielded = {} }, Scene)
    scene.players = options.players or game.players()
    -- In a task of its own, it gives the controls back even if the caller is cancelled.
    local failure
    local running = support.keeper():spawn_task(function()
        scene.thread = coroutine.running()
        local ok, message = pcall(function()
            open(scene)
            script(scene)
        end)
        failure, scene.thread = not ok and message, nil
        local is_dark = scene.is_skipped or shown.fade and shown.fade.to == 1
        close(scene, is_dark and 0 or options.blend or 0.8)
        events.emit("cutscene_ended", scene)
    end)
    support.wait_until(function() return not running:is_active() end)
    if failure then error(failure, 0) end
    return scene.is_skipped
end

---Skips the cutscene that is playing, even one that players cannot.
function cutscenes.skip()
    if missions.scene then missions.scene.is_skipped = true end
end

---@return boolean
function cutscenes.is_playing() return missions.scene ~= nil end

if common.is_first("cutscenes") then
    input.context("cutscene", { label = "Cutscenes", priority = 11 })
    input.action("skip", {
        label = "Skip",
        keys = { "space", "enter", "pad_a" },
        hold = SECONDS_TO_SKIP,
        context = "cutscene",
    })
    input.on("skip", "triggered", function(player)
        local scene = missions.scene
        if not (scene and scene.shown.skippable) then return end
        scene.votes[player.id] = true
        for _, other in ipairs(game.players()) do
            if table.find(scene.players, other) and not scene.votes[other.id] then return end
        end
        scene.is_skipped = true
    end)
    events.on("std:missions_cleared", function()
        if missions.scene then close(missions.scene, 0) end
    end)
end

return cutscenes
