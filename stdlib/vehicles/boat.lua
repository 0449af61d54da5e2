-- The class `boat`.

require("./motor")
local axes = require("@std/axes")

local v = vector.create
local UP = v(0, 1, 0)
local SIZE = v(2.1, 0.9, 5.2)
---Its speed and its acceleration when it is pushed off the shore.
local SHOVE_SPEED, SHOVE = 2.5, 9
---How fast the ground slows it: at 1, to a third in about a second.
local DIGGING = 4
local WAKE = {
    emitter = {
        {
            rate = 40,
            life = 2.4,
            area = v(1.6, 0, 0.6),
            velocity = v(0, 0.5, 0.6),
            spread = 1.4,
            drag = 1,
            spin = 0.6,
            size = { 0.8, 1.5, 2.1 },
            color = { "#ffffffd0", "#f0f8ff70", "#e8f4ff00" },
            pattern = "puff",
        },
        {
            rate = 70,
            life = 0.7,
            area = v(0.5, 0, 0.3),
            velocity = v(0, 3.4, 2),
            spread = 0.45,
            gravity = 9.8,
            size = { 0.2, 0.1 },
            color = { "#ffffffe0", "#e0f0ff00" },
        },
    },
    offset = v(0, -0.15, 2.6),
}
local SPRAY = {
    emitter = {},
    offset = v(0, -0.2, -1.2),
}
for index, side in ipairs({ -1, 1 }) do
    SPRAY.emitter[index] = {
        rate = 36,
        life = 0.6,
        area = v(1.6, 0, 1.2),
        velocity = v(side * 4.5, 2.4, -3),
        spread = 0.2,
        gravity = 9.8,
        spin = 1,
        size = { 0.3, 0.9 },
        color = { "#ffffffc0", "#f0f8ff00" },
        pattern = "puff",
    }
end

world.class("boat", {
    extends = "vehicle",
    body = {
        kind = "dynamic",
        size = SIZE,
        mass = 700,
        friction = 0.5,
        buoyancy = { draft = 0.33, drag = 2.5, forward_drag = 0.35, spin_drag = 3, righting = 10 },
    },
    model = {
        color = "#d8dcd8",
        parts = {
            { name = "hull", size = v(2, 0.75, 3.7), offset = v(0, -0.05, 0.7) },
            { name = "prow", offset = v(0, -0.05, -1.15), scale = v(1, 1, 1.5) },
            {
                name = "bow",
                parent = "prow",
                size = v(1.414, 0.74, 1.414),
                rotation = v(0, math.pi / 4, 0),
            },
            { size = v(2.06, 0.12, 3.74), offset = v(0, 0.2, 0.7), color = "#2c5c88" },
            { size = v(1.6, 0.04, 3.2), offset = v(0, 0.33, 0.7), color = "#8a6c48" },
            { size = v(1.4, 0.45, 0.04), offset = v(0, 0.55, -1.1), rotation = v(0.5, 0, 0), color = "#a8d0e070" },
            { size = v(0.45, 0.7, 0.5), offset = v(0, 0.35, 2.7), color = "#25272a" },
        },
    },
    char_slots = { "root", "hull", "bow" },
    properties = {
        title = "Boat",
        use_label = "Board",
        use_range = 4,
        max_health = 350,
        hull_size = SIZE,
        seats = { v(0, 0.45, 0.9), v(0, 0.45, -0.5) },
        engine_offset = v(0, 0.7, 2.5),
        top_speed = 18,
        reverse_speed = 5,
        acceleration = 9,
        turn_speed = 1.1,
        lean = 0.25,
        planing = 0.35,
        steer = 0,
    },

    control = function(self, move, _, dt)
        local speed, forward, rotation = self.speed, self.forward, self.rotation
        local ahead = vector.normalize(forward * v(1, 0, 1) + v(1e-6, 0, 0))
        local stern = axes.to_world(self, v(0, -self.hull_size.y / 2, self.hull_size.z / 2))
        local depth = (physics.water_level(stern) or -math.huge) - stern.y
        local is_afloat = self:submersion() > 0.04 and depth > -0.1
        local pace = math.clamp(speed / self.top_speed, 0, 1)
        self.steer = self.steer + math.clamp(-move.x - self.steer, -3 * dt, 3 * dt)

        -- Aground, its keel digs in, and it can only be pushed back toward the water.
        local bottom = self:submersion() < 0.15
            and physics.raycast(self.position, -UP, self.hull_size.y * 0.7, { ignore = self })
        if bottom and speed > 0.5 then self.velocity = self.velocity * (1 - DIGGING * dt) end
        if move.y < 0 and depth > -2.5 and speed > -SHOVE_SPEED and speed < 0.5 then
            self.velocity = self.velocity + forward * (move.y * SHOVE * dt)
        end
        if is_afloat and (move ~= vector.zero or math.abs(speed) > 0.5) then
            local share = speed / (move.y > 0 and self.top_speed or -self.reverse_speed)
            local thrust = self.acceleration * move.y * math.clamp((1.05 - share) * 5, 0, 1)
            local lift = -physics.gravity.y * self.planing * pace * pace
            self.velocity = self.velocity + (ahead * thrust + UP * lift) * dt

            -- The bow rises as it climbs onto the plane, and it leans into a turn.
            local bite = math.min(0.45 + math.abs(speed) / 10, 1) * (speed < -0.5 and -1 or 1)
            local pitch = (0.1 * math.sin(pace * math.pi * 0.8) - rotation.x) * 25 * math.min(pace * 3, 1)
            local roll = (self.steer * self.lean * pace - rotation.z) * 40 * pace
            local spin = self.angular_velocity
            local yaw = (self.steer * self.turn_speed * bite * 1.4 - spin.y) * 6
            self.angular_velocity = spin + (vector.cross(ahead, UP) * pitch - ahead * roll + UP * yaw) * dt
        end
        if game.tick % 4 ~= 0 then return end
        self:show_trail("wake", is_afloat and math.abs(speed) > 2, WAKE)
        self:show_trail("spray", is_afloat and pace > 0.4, SPRAY)
    end,
})
