-- The class `car`.

require("./motor")
local axes = require("@std/axes")
local particles = require("@std/particles")

local car = {}

local v = vector.create
local UP = v(0, 1, 0)
local SIZE = v(1.9, 0.8, 4.2)
---Seconds that it lies on its side or roof before it rights itself.
local PATIENCE = 1
---The share of it under water at which the engine drowns.
local DROWNED = 0.7
local DUST = {
    emitter = particles.with(particles.dust[1], {
        rate = 36,
        life = 1.4,
        area = v(1.8, 0, 0.4),
        size = { 1.3, 2.4, 3.2 },
        color = { "#c4b09030", "#c4b49860", "#c4b8a030", "#c4b8a000" },
    }),
    offset = v(0, -0.7, 1.7),
}

---Returns four driven wheels for a body, of which the front two steer.
---@param options? { track?: number, wheelbase?: number, radius?: number, height?: number, travel?: number, grip?: number }
---@return Wheel[]
function car.wheels(options)
    options = options or {}
    local wheels = {}
    for index, name in ipairs({ "wheel_fl", "wheel_fr", "wheel_rl", "wheel_rr" }) do
        local side, is_front = index % 2 == 0 and 0.5 or -0.5, index <= 2
        local along = (options.wheelbase or 2.7) * (is_front and -0.5 or 0.5)
        wheels[index] = {
            slot = name,
            offset = v((options.track or 1.84) * side, options.height or -0.45, along),
            radius = options.radius or 0.42,
            travel = options.travel or 0.3,
            steer = is_front and 1 or 0,
            -- With more grip behind, it runs wide and does not spin.
            grip = (options.grip or 1.2) * (is_front and 1 or 1.2),
        }
    end
    return wheels
end

---@return Model
local function model()
    local dark = "#25272a"
    ---@type Slot[]
    local parts = {
        { name = "hull", size = v(1.7, 0.6, 4.1), offset = v(0, -0.05, 0) },
        { name = "bonnet", size = v(1.5, 0.22, 1.35), offset = v(0, 0.33, -1.35) },
        { size = v(1.55, 0.55, 0.04), offset = v(0, 0.68, -0.6), rotation = v(0.25, 0, 0), color = "#a8d0e060" },
        { size = v(1.4, 0.06, 2.3), offset = v(0, 0.24, 0.7), color = dark },
        { size = v(1.9, 0.16, 4.35), offset = v(0, -0.3, 0), scale = v(0.85, 1, 1), color = dark },
        { size = v(1.66, 0.08, 0.08), offset = v(0, 1.3, 0.6), color = dark },
    }
    for _, side in ipairs({ -1, 1 }) do
        table.insert(parts, { size = v(0.08, 1.1, 0.08), offset = v(side * 0.79, 0.78, 0.6), color = dark })
        table.insert(parts, { size = v(0.26, 0.2, 0.06), offset = v(side * 0.56, 0.1, -2.06), color = "#fff4cc" })
        table.insert(parts, { size = v(0.2, 0.12, 0.06), offset = v(side * 0.66, 0.1, 2.06), color = "#c02820" })
    end
    for _, wheel in ipairs(car.wheels()) do
        local name, turn = wheel.slot, v(0, 0, math.pi / 2)
        table.insert(parts, { name = name, offset = wheel.offset })
        table.insert(
            parts,
            { parent = name, shape = "cylinder", radius = 0.42, height = 0.32, rotation = turn, color = dark }
        )
        table.insert(parts, { parent = name, size = v(0.35, 0.36, 0.36), color = "#a0a498" })
    end
    return { color = "#6f7d4c", parts = parts }
end

---Keeps it on its wheels: levels it in the air, and rolls it back when it has come to lie.
---@param self Entity
---@param standing integer
---@param dt number
local function keep_upright(self, standing, dt)
    local up = axes.rotate(self.rotation, UP)
    local tilt = up.y > 0 and vector.cross(up, UP) or self.forward * (self.rotation.z > 0 and 1 or -1)
    local is_lying = up.y < 0.5 and standing < 3 and vector.magnitude(self.velocity) < 3
    self.lying = is_lying and self.lying + dt or 0
    if self.lying > PATIENCE then
        self.lying, self.velocity, self.angular_velocity = 0, self.velocity + UP * 6, tilt * 4
    elseif standing < 3 and not is_lying then
        local spin = self.angular_velocity
        self.angular_velocity = spin + (tilt * 9 - spin * v(4, 1, 4)) * (self.stability * dt)
    end
end

---@param self Entity
local function flatten_bushes(self)
    for _, thing in ipairs(world.near(self.position + self.forward - UP * 0.6, 1.6)) do
        if thing.is_plant and thing.trunk_radius <= 0 then thing:fell(self.forward, self.driver) end
    end
end

world.class("car", {
    extends = "vehicle",
    body = {
        kind = "dynamic",
        size = SIZE,
        mass = 1200,
        friction = 0.15,
        gravity_scale = 1.5,
        wheels = car.wheels(),
        buoyancy = { draft = 1.3, drag = 1 },
    },
    model = model(),
    char_slots = { "root", "hull", "bonnet" },
    properties = {
        title = "Car",
        use_label = "Drive",
        hull_size = SIZE,
        seats = { v(-0.42, 0.3, 0.1), v(0.42, 0.3, 0.1), v(-0.42, 0.3, 1.1), v(0.42, 0.3, 1.1) },
        engine_offset = v(0, 0.5, -1.4),
        top_speed = 27,
        reverse_speed = 9,
        acceleration = 11,
        braking = 16,
        steering = 0.6,
        cornering = 15,
        stability = 1,
        gears = 3,
        steer = 0,
        lying = 0,
    },

    park = function(self) self:drive_wheels(0, self.steer, self.braking * 0.6) end,

    control = function(self, move, handbrake, dt)
        local speed, throttle = self.speed, move.y
        local standing, skid = self:traction()
        if self:submersion() > DROWNED then return self:eject_all() end

        -- At speed the wheels turn only as far as the tyres can bear, so a key does as well as a stick.
        local lock = math.min(self.steering, self.cornering * (handbrake and 6 or 3) / math.max(speed * speed, 1))
        local rate = lock * 6 * dt + math.max(math.abs(self.steer) - lock, 0) * 0.2
        self.steer = self.steer + math.clamp(-move.x * lock - self.steer, -rate, rate)

        local push, brake = 0, 0
        if throttle * speed < -0.5 * math.abs(throttle) then
            brake = self.braking * math.abs(throttle)
        elseif throttle ~= 0 then
            local share = math.abs(speed) / (throttle > 0 and self.top_speed or self.reverse_speed)
            push = self.acceleration * throttle * math.max(1 - share * share, 0)
        else
            brake = math.abs(speed) < 1.5 and self.braking or 1.5
        end
        if math.abs(speed) > self.top_speed then brake = math.max(brake, math.abs(speed) - self.top_speed) end
        self:drive_wheels(push, self.steer, brake, handbrake)

        keep_upright(self, standing, dt)
        if game.tick % 4 ~= 0 then return end
        if math.abs(speed) > 3 then flatten_bushes(self) end
        local is_dusty = (math.abs(speed) > 7 or skid > 3) and weather.wetness < 0.5 and self:submersion() == 0
        self:show_trail("dust", standing > 0 and is_dusty, DUST)
    end,
})

return car
