-- The player's body, and the actions that drive it.

local combat = require("./combat")
local movement = require("@std/movement")
require("./rifle")

input.action("move", { label = "outpost-move", left = "a", right = "d", down = "s", up = "w", stick = "left" })
input.action("look", { label = "outpost-look", mouse = true, stick = "right" })
input.action("turn", { label = "outpost-turn", left = "left", right = "right", down = "down", up = "up" })
input.action("sprint", { label = "outpost-sprint", keys = { "left_shift", "pad_left_thumb" } })
input.action("jump", { label = "outpost-jump", keys = { "space", "pad_a" } })
input.action("fire", { label = "outpost-fire", keys = { "mouse_left", "f", "pad_right_trigger" } })

local BODY = { kind = "character", manual = true, shape = "capsule", radius = 0.4, height = 1.8 }

---@param player Player
---@param dt number
---@return MoveInput
local function read_input(player, dt)
    local controls = assert(data.get("outpost_controls"))
    local mouse = player:action("look") * controls.radians_per_pixel
    local keys = player:action("turn") * vector.create(controls.turn_speed, controls.tilt_speed, 0) * dt
    return {
        move = player:action("move"),
        look = mouse + keys,
        sprint = player:action("sprint"),
        jump = player:action("jump"),
    }
end

---Keeps a point within the valley, so that nobody climbs off the edge of the world.
---@param position vector
---@return vector
local function confine(position)
    local most = assert(data.get("outpost_terrain")).size * 0.47
    local x, z = math.max(-most, math.min(most, position.x)), math.max(-most, math.min(most, position.z))
    return vector.create(x, position.y, z)
end

world.class("hero", {
    lift = 0.95,
    components = { "rifle" },
    properties = data.get("outpost_hero"),
    replicate = { "health", "max_health", "eye_height", "has_footing" },
    body = BODY,
    model = { shape = "capsule", radius = 0.4, height = 1.8, color = "#3f7fc0" },
    initial_state = "active",

    on_spawn = function(self) self.health = self.max_health end,

    states = {
        active = {
            on_update = function(self, dt)
                local moved = movement.step({
                    shape = BODY,
                    gait = self.gait,
                    entity = self,
                    position = self.position,
                    velocity = self.velocity,
                    rotation = self.rotation,
                    grounded = self.has_footing,
                }, read_input(self.player, dt), dt)
                self.position, self.velocity, self.rotation = confine(moved.position), moved.velocity, moved.rotation
                self.has_footing = moved.grounded

                self:cool(dt)
                if self.player:action("fire") then
                    self:fire(self.position + vector.create(0, self.eye_height, 0), movement.facing(self.rotation))
                end
            end,

            on_hit = function(self, damage, attacker)
                self.health = math.max(0, self.health - damage)
                combat.show("hurt", self, attacker and attacker.position)
                if self.health == 0 then
                    self:goto_state("dead")
                    events.emit("outpost:hero_killed", self, attacker)
                end
                return true
            end,

            on_heal = function(self, amount)
                if self.health < self.max_health then
                    self.health = math.min(self.max_health, self.health + amount)
                    combat.show("healed", self)
                    return true
                end
            end,
        },

        -- In these two it cannot act, and guards leave it alone.
        dead = { on_enter = function(self) self.velocity = vector.create(0, 0, 0) end },
        safe = { on_enter = function(self) self.velocity = vector.create(0, 0, 0) end },
    },
})
