-- Trees and bushes that lose leaves, break, burn and grow again: `local plants = require("@std/plants")`.
-- A plant has no field, timer or update until something touches it.

local common = require("@std/common")
local fire = require("@std/fire")
local particles = require("@std/particles")

local plants = {}

local v = vector.create
local UP = v(0, 1, 0)
---How much of each kind of damage counts; any other counts in full.
local HARM = { bullet = 0.2, fire = 0, storm = 0 }
---Metres a second of wind above which leaves fall.
local GALE = 7
local GROW_TIME, GROW_STEPS = 8, 40

---Returns the body of a trunk whose foot is at the entity. Half of it is under the ground.
---@param height number
---@param trunk_radius number
---@return Body
function plants.body(height, trunk_radius) return { shape = "capsule", radius = trunk_radius, height = height * 1.6 } end

---A level can scale a plant.
---@param plant Entity
---@return number
local function growth(plant)
    local scale = plant.scale
    return type(scale) == "number" and scale or type(scale) == "vector" and scale.y or 1
end

---@param plant Entity
---@param count integer
local function shed(plant, count)
    if plant.charred or plant.felled then return end
    local offset, size = plant:fire_box()
    local color = plant.leaf_color
    local leaves = particles.with(particles.leaves[1], {
        count = count,
        life = 4,
        radius = size.x / 2,
        size = 0.28,
        color = { color, color, color, color, color:sub(1, 7) .. (#color >= 7 and "00" or "0") },
    })
    effects.burst(leaves, plant.position + offset)
end

---Shows a plant at a share of its size. One with no `root` slot comes up out of the ground instead.
---@param plant Entity
---@param share number
local function show_growth(plant, share)
    local home = plant.home
    if not home.scale then
        return plant:teleport(home.position - UP * ((1 - share) * plant.height * growth(plant) * 1.2))
    end
    plant:set_slot("root", { scale = home.scale * math.max(share, 0.01), visible = share > 0 })
end

---@param plant Entity
local function note_home(plant)
    local root = plant:get_slot("root")
    plant.home = plant.home or { position = plant.position, rotation = plant.rotation, scale = root and root.scale }
end

---@param plant Entity
local function clear_away(plant)
    for _, key in ipairs({ "log", "stump" }) do
        if plant[key] and plant[key].alive then plant[key]:destroy() end
        plant[key] = nil
    end
end

---Whether someone is where a trunk would be solid again.
---@param foot vector
---@return boolean
local function is_occupied(foot)
    for _, other in ipairs(world.near(foot + UP, 2.5)) do
        if other.health or other.stance then return true end
    end
    return false
end

---The task of a plant that has fallen or burnt.
---@param plant Entity
local function regrow(plant)
    local home, scale = plant.home, growth(plant)
    if plant.log then
        task.wait(plant.lie_time)
        plant:attach(nil)
        if plant.log.alive then plant.log:destroy() end
        plant.rotation = home.rotation
        plant:teleport(home.position)
    end
    if plant.felled then
        plant:send("douse")
        plant.burnt = true
        show_growth(plant, 0)
    end
    if plant.regrow_time <= 0 then return end
    task.wait(plant.regrow_time)

    clear_away(plant)
    fire.renew(plant)
    if plant:get_slot("crown") then plant:show_slot("crown") end
    for step = 1, plant.felled and GROW_STEPS or 0 do
        show_growth(plant, step / GROW_STEPS)
        task.wait(GROW_TIME / GROW_STEPS)
    end
    if plant.felled and plant.trunk_radius > 0 then
        repeat
            task.wait(0.5)
        until not is_occupied(home.position)
        plant:set_body(plants.body(plant.height * scale, plant.trunk_radius * scale))
    end
    plant.felled, plant.damage_taken, plant.home, plant.regrowth = nil, nil, nil, nil
    plant:send("regrow")
end

---@param plant Entity
local function start_regrowth(plant)
    if plant.regrowth then plant.regrowth:cancel() end
    plant.regrowth = plant:spawn_task(regrow, plant)
end

---Hangs a plant on a loose log, which tips over its foot.
---@param plant Entity
---@param direction vector
local function topple(plant, direction)
    local foot, height, radius = plant.position, plant.height * growth(plant), plant.trunk_radius * growth(plant)
    local way = direction * v(1, 0, 1)
    way = vector.magnitude(way) > 0.01 and vector.normalize(way) or plant.forward
    plant:set_body(nil)
    plant.stump = world.spawn("std_plant_part", {
        position = foot,
        model = { shape = "cylinder", radius = radius * 1.1, height = 0.6, color = plant.bark_color },
    })
    plant.log = world.spawn("std_plant_part", {
        position = foot + UP * (height / 2 + 0.2),
        rotation = v(0, math.atan2(way.x, way.z), 0),
        body = { kind = "dynamic", size = v(radius * 2, height - 0.2, radius * 2), mass = 80, friction = 1 },
    })
    local spin = 3 / math.sqrt(height)
    plant.log.velocity, plant.log.angular_velocity = way * (spin * height / 2), vector.cross(UP, way) * spin
    plant:attach(plant.log)
end

world.class("std_plant_part", {})

world.component("plant", {
    components = { "flammable" },
    is_plant = true,
    height = 6,
    trunk_radius = 0.25,
    crown_radius = 2,
    toughness = 120,
    lie_time = 20,
    regrow_time = 120,
    leaf_color = "#5c8a34",
    bark_color = "#5a4030",
    burn_time = 14,
    fire_reach = 0,
    char_slots = { "root", "trunk", "crown", "crown_2", "crown_3" },

    fire_box = function(self)
        local height, width = self.height * growth(self), self.crown_radius * growth(self) * 1.6
        local crown = self.trunk_radius > 0 and height * 0.6 or height
        return UP * (height - crown / 2), v(width, crown, width)
    end,

    ---Breaks it. A tree falls that way.
    fell = function(self, direction, attacker)
        if self.felled then return end
        shed(self, 40)
        note_home(self)
        self.felled = true
        if self.trunk_radius > 0 then topple(self, direction or weather.current_wind) end
        start_regrowth(self)
        events.emit("plant_felled", self, attacker)
    end,

    on_damage = function(self, hit)
        local harm = hit.amount * (HARM[hit.kind] or 1)
        if self.felled or not (harm > 0) then return end
        self.damage_taken = (self.damage_taken or 0) + harm
        if self.damage_taken >= self.toughness then return self:fell(hit.direction, hit.attacker) end
        shed(self, math.clamp(math.floor(harm), 5, 30))
    end,
    on_char = function(self)
        note_home(self)
        if not self.felled then start_regrowth(self) end
    end,
    on_burn_out = function(self)
        note_home(self)
        if self:get_slot("crown") then self:show_slot("crown", false) end
        if self.felled then return end
        self.felled = self.trunk_radius <= 0 or nil
        start_regrowth(self)
    end,
    on_destroy = clear_away,
})

world.class("tree", {
    components = { "plant" },
    body = plants.body(6, 0.25),
    model = {
        scale = 1,
        sway = 0.2,
        parts = {
            { name = "trunk", shape = "cone", radius = 0.3, height = 5.6, offset = v(0, 2.6, 0), color = "#5a4030" },
            { name = "crown", shape = "sphere", radius = 1.7, offset = v(0, 4.4, 0), color = "#4c7c30" },
            {
                name = "crown_2",
                parent = "crown",
                shape = "sphere",
                radius = 1.2,
                offset = v(1.1, -0.7, 0.3),
                color = "#5c8a34",
            },
            {
                name = "crown_3",
                parent = "crown",
                shape = "sphere",
                radius = 1.1,
                offset = v(-1, -0.5, -0.5),
                color = "#446e2c",
            },
        },
    },
})

world.class("bush", {
    components = { "plant" },
    height = 1.2,
    trunk_radius = 0,
    crown_radius = 0.9,
    toughness = 20,
    burn_time = 7,
    model = {
        scale = 1,
        sway = 0.6,
        parts = {
            { name = "crown", shape = "sphere", radius = 0.75, offset = v(0, 0.45, 0), color = "#4c7c30" },
            { name = "crown_2", shape = "sphere", radius = 0.5, offset = v(0.55, 0.3, 0.2), color = "#5c8a34" },
        },
    },
})

-- The wind plucks only at plants that someone can see.
if common.is_first("plants") then
    timer.every(0.4, function()
        local excess = vector.magnitude(weather.current_wind) - GALE
        if excess <= 0 then return end
        for _, player in ipairs(game.players()) do
            local near = player.entity and world.near(player.entity.position, 35, { limit = 24 }) or {}
            local plant = near[1] and near[math.random(#near)]
            if plant and plant.is_plant then shed(plant, math.min(math.floor(4 + excess * 2), 30)) end
        end
    end)
end

return plants
