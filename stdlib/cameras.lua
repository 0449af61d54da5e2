-- Cameras for client.lua: `local cameras = require("@std/cameras")`.
-- A rig works out a view; a director shows one rig, and blends to the next. A rig's fields can change at any time.

---@class RigOptions
---@field target (Entity|vector)? What it follows, or a point; the player's entity by default.
---@field height number? Metres above the target's centre.
---@field fov number?
---@field rotation vector? Where it looks; for a first-person rig and a spring arm, the target's own by default.
---@field length number? Metres back from the target.
---@field side number? Metres to the right, for a view over the shoulder.
---@field radius number? Of the sphere that keeps a spring arm out of walls.
---@field lag number? Seconds that it takes to catch up most of the way.
---@field position vector? Where a spectator or a fixed rig is.
---@field speed number? A spectator's metres a second.

---@class Rig: RigOptions
---@field view fun(self: Rig, dt: number): View?, Entity? Returns the view, if there is one, and an entity to hide.
---@field pivot vector? The point that it has caught up to.
---@field reach number? How long a spring arm is just now.

local axes = require("@std/axes")

local cameras = {}

local UP, ZERO = vector.create(0, 1, 0), vector.create(0, 0, 0)
local DEFAULT_FOV = 1.1
-- Short of straight up, where a camera cannot tell left from right.
local STEEPEST_PITCH = 1.55
-- A target that gets further ahead than this has been teleported.
local LONGEST_LAG = 30

---@param rotation vector
---@return vector forward
---@return vector right
local function directions(rotation)
    return axes.forward(rotation), vector.create(math.cos(rotation.y), 0, -math.sin(rotation.y))
end

---The share of a gap that closes in `dt` seconds, whatever the frame rate.
---@param dt number
---@param lag number
---@return number
local function closing(dt, lag) return lag > 0 and 1 - math.exp(-3 * dt / lag) or 1 end

---Moves a rig's pivot after its target.
---@param rig Rig
---@param dt number
---@return boolean is_there
---@return Entity? entity The target, unless that is a point.
local function track(rig, dt)
    local target = rig.target or game.player and game.player.entity ---@type any
    local is_point = type(target) == "vector"
    if not (is_point or target and target.alive) then return false end
    local goal = (is_point and target or target.position) + UP * rig.height
    local pivot = rig.pivot and vector.magnitude(goal - rig.pivot) < LONGEST_LAG and rig.pivot or goal
    rig.pivot = pivot + (goal - pivot) * closing(dt, rig.lag)
    return true, not is_point and target or nil
end

---@param options RigOptions?
---@param rig table The defaults.
---@return Rig
local function with(options, rig)
    rig.fov = rig.fov or DEFAULT_FOV
    for key, value in pairs(options or {}) do
        rig[key] = value
    end
    return rig
end

---Looks out of the target's eyes, and hides the target.
---@param options RigOptions?
---@return Rig
function cameras.first_person(options)
    local rig = { height = 0.7, lag = 0 }
    function rig:view(dt)
        local is_there, target = track(self, dt)
        if not is_there then return nil end
        return { position = self.pivot, rotation = self.rotation or target and target.rotation, fov = self.fov }, target
    end
    return with(options, rig)
end

---Follows from behind. It draws in at once where a body is in the way, and eases out again.
---@param options RigOptions?
---@return Rig
function cameras.spring_arm(options)
    local rig = { height = 0.8, length = 4, side = 0, radius = 0.25, lag = 0.1 }
    function rig:view(dt)
        local is_there, target = track(self, dt)
        if not is_there then return nil end
        local rotation = (self.rotation or target and target.rotation or ZERO) * vector.create(1, 1, 0)
        local forward, right = directions(rotation)
        local arm = right * self.side - forward * self.length
        local length = vector.magnitude(arm)
        local filter = target and { ignore = { target, target.parent } }
        local hit = physics.spherecast(self.pivot, self.radius, arm, length, filter)
        local free = hit and hit.distance or length
        local reach = math.min(self.reach or free, free)
        self.reach = reach + (free - reach) * closing(dt, 0.5)
        local position = self.pivot + arm * (self.reach / math.max(length, 0.001))
        return { position = position, rotation = rotation, fov = self.fov }, self.reach < 0.6 and target or nil
    end
    return with(options, rig)
end

---Looks down on the target from one side, however that turns.
---@param options RigOptions?
---@return Rig
function cameras.top(options)
    local rig = { height = 0, length = 25, rotation = vector.create(-1, 0, 0), fov = 0.7, lag = 0.3 }
    function rig:view(dt)
        if not track(self, dt) then return nil end
        local position = self.pivot - axes.forward(self.rotation) * self.length
        return { position = position, rotation = self.rotation, fov = self.fov, extra_sight = self.length }
    end
    return with(options, rig)
end

---Stays where it is, and turns to its target if it has one.
---@param options RigOptions
---@return Rig
function cameras.fixed(options)
    local rig = { position = ZERO, height = 0, lag = 0 }
    function rig:view(dt)
        if self.target then track(self, dt) end
        return { position = self.position, rotation = self.rotation, target = self.pivot, fov = self.fov }
    end
    return with(options, rig)
end

---@class Spectator: Rig
---@field position vector
---@field rotation vector
---@field fly fun(self: Spectator, move: vector, look: vector, dt: number)

---Flies through everything, from where the camera is now. Steer it with `rig:fly(move, look, dt)`: `move` has X to the
---right, Y forward and Z up; `look` is radians to turn, X to the right and Y up.
---@param options RigOptions?
---@return Spectator
function cameras.spectator(options)
    local rig = {
        position = camera.position or ZERO,
        rotation = camera.forward and axes.rotation_of(camera.forward) or ZERO,
    }
    rig.speed = 12
    function rig:fly(move, look, dt)
        local pitch = math.max(-STEEPEST_PITCH, math.min(STEEPEST_PITCH, self.rotation.x + look.y))
        self.rotation = vector.create(pitch, self.rotation.y - look.x, 0)
        local forward, right = directions(self.rotation)
        self.position = self.position + (right * move.x + forward * move.y + UP * move.z) * self.speed * dt
    end
    function rig:view() return { position = self.position, rotation = self.rotation, fov = self.fov } end
    return with(options, rig) --[[@as Spectator]]
end

---A view with a rotation in place of any target.
---@param view View
---@return View
local function settle(view)
    local rotation = view.target and axes.rotation_of(view.target - view.position) or view.rotation or ZERO
    return {
        position = view.position,
        rotation = rotation,
        fov = view.fov or DEFAULT_FOV,
        extra_sight = view.extra_sight or 0,
    }
end

---@param from View
---@param to View
---@param share number
---@return View
local function mix(from, to, share)
    local turn = to.rotation - from.rotation
    turn = vector.create(turn.x, axes.wrap(turn.y), turn.z)
    return {
        position = from.position + (to.position - from.position) * share,
        rotation = from.rotation + turn * share,
        fov = from.fov + (to.fov - from.fov) * share,
        extra_sight = from.extra_sight + (to.extra_sight - from.extra_sight) * share,
    }
end

---@class Director
---@field rig Rig? The rig that it shows, or blends to.
---@field zoom number How many times things are magnified; the picture eases to it.
---@field private magnified number
---@field private last View? The last view, before zoom.
---@field private from View? Where the blend began.
---@field private age number
---@field private seconds number
local Director = {}
Director.__index = Director

---Goes over to a rig: at once, or in so many seconds. To the rig that it has, it does nothing.
---@param rig Rig
---@param seconds number?
function Director:show(rig, seconds)
    if rig == self.rig then return end
    rig.pivot, rig.reach = nil, nil
    self.rig, self.from, self.age, self.seconds = rig, self.last, 0, seconds or 0
end

---Places the camera. Call it once a frame.
---@param dt number
function Director:update(dt)
    if not self.rig then return end
    local wanted, hidden = self.rig:view(dt)
    if not wanted then return end
    local view = settle(wanted)
    local inside = view.position
    self.age = self.age + dt
    if self.from and self.age < self.seconds then
        local share = self.age / self.seconds
        view = mix(self.from, view, share * share * (3 - 2 * share))
    end
    if hidden and vector.magnitude(view.position - inside) < 1 then camera.hide(hidden) end
    self.last, self.magnified = view, self.magnified + (self.zoom - self.magnified) * closing(dt, 0.15)
    local zoomed = settle(view)
    zoomed.fov = 2 * math.atan(math.tan(zoomed.fov / 2) / self.magnified)
    camera.set(zoomed)
end

---@param rig Rig? The first to show.
---@return Director
function cameras.director(rig)
    return setmetatable({ rig = rig, zoom = 1, magnified = 1, age = 0, seconds = 0 }, Director)
end

---Returns the point of level ground that is seen at a place on the HUD, such as `input.pointer`. It needs no body.
---There is none with no place, before the camera is placed, or beyond the horizon.
---@param place vector?
---@param height number? The ground's Y; 0 by default.
---@return vector?
function cameras.ground_point(place, height)
    local eye, ray = camera.position, place and camera.ray(place)
    if not (eye and ray) then return nil end
    height = height or 0
    local distance = (height - eye.y) / ray.y
    if not (distance > 0 and distance < math.huge) then return nil end
    return vector.create(eye.x + ray.x * distance, height, eye.z + ray.z * distance)
end

return cameras
