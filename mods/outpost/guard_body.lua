-- A component: what a guard looks like, and how it sees, walks and shoots. Its decisions are in guard.lua.

local shapes = require("./shapes")
local box, sphere, cone, glowing, turned = shapes.box, shapes.sphere, shapes.cone, shapes.glowing, shapes.turned

local on = shapes.on

local DARK = "#2e333b"
local EYE = vector.create(0, 0.65, 0)

---@return number # Between -1 and 1.
local function scatter() return math.random() * 2 - 1 end

world.component("guard_body", {
    lift = 1.05,
    body = { kind = "character", shape = "capsule", radius = 0.52, height = 2 },
    model = {
        -- The parts with no colour of their own take this one.
        color = "#c8402c",
        clips = "guard_clips.toml",
        animation = "hover",
        parts = {
            { name = "hull" },
            on("hull", box(nil, 0.8, 0.62, 0.5, 0, 0.2, 0)),
            on("hull", sphere(nil, 0.21, -0.5, 0.38, 0)),
            on("hull", sphere(nil, 0.21, 0.5, 0.38, 0)),
            on("hull", box(DARK, 0.5, 0.24, 0.06, 0, 0.22, -0.26)),
            on("hull", box(DARK, 0.16, 0.5, 0.18, -0.53, 0.02, 0)),
            on("hull", turned(cone(DARK, 0.36, 0.7, 0, -0.42, 0), math.pi, 0, 0)),
            { name = "jet", parent = "hull", offset = vector.create(0, -0.74, 0) },
            on("jet", glowing(sphere("#7ce4ff", 0.13, 0, 0, 0))),
            { name = "head", parent = "hull", offset = vector.create(0, 0.75, 0) },
            on("head", sphere("#dcd8d0", 0.27, 0, 0, 0)),
            on("head", glowing(box("#ffd23c", 0.4, 0.1, 0.2, 0, 0.02, -0.18))),
            { name = "gun", parent = "hull", offset = vector.create(0.5, 0.1, 0) },
            on("gun", box(DARK, 0.17, 0.2, 0.95, 0, 0, -0.35)),
        },
    },

    ---@param self Entity
    ---@param other Entity
    ---@return boolean
    can_see = function(self, other)
        local eye = self.position + EYE
        local hit = physics.raycast(eye, other.position + EYE - eye, self.sight, { ignore = self })
        return hit ~= nil and hit.entity == other
    end,

    ---Returns a hero who is ahead and in sight, or very close.
    ---@param self Entity
    ---@return Entity?
    look_around = function(self)
        for _, hero in ipairs(world.near(self.position, self.sight, "hero")) do
            local toward = hero.position - self.position
            local distance = vector.magnitude(toward)
            local is_noticed = distance < self.hearing
                or vector.dot(toward, self.forward) > self.sight_cosine * distance
            if is_noticed and hero.state == "active" and self:can_see(hero) then return hero end
        end
    end,

    ---Turns to a point, and moves toward it and to the right, in metres a second.
    ---@param self Entity
    ---@param point vector
    ---@param ahead number
    ---@param aside number
    steer = function(self, point, ahead, aside)
        local yaw = math.atan2(self.position.x - point.x, self.position.z - point.z)
        local sin, cos = math.sin(yaw), math.cos(yaw)
        self.rotation = vector.create(0, yaw, 0)
        self.velocity = vector.create(aside * cos - ahead * sin, self.velocity.y, -aside * sin - ahead * cos)
    end,

    ---@param self Entity
    ---@param target Entity
    shoot = function(self, target)
        local muzzle = self.position + EYE * 0.6
        local aim = vector.normalize(target.position + EYE * 0.5 - muzzle)
        self:play("recoil", { layer = "gun", additive = true, fade = 0 })
        sound.play("sounds/pistol.wav", { entity = self, range = 90, pitch = 0.8, pitch_variation = 0.1 })
        world.spawn("bolt", {
            position = muzzle,
            velocity = (aim + vector.create(scatter(), scatter(), scatter()) * self.spread) * self.bolt_speed,
            damage = self.damage * assert(data.get("outpost_difficulty"))[mod.settings.difficulty],
            shooter = self,
        })
    end,
})
