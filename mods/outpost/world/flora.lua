-- Plants and rocks, and the `flora` of each sector, which sets them out when the sector first loads.

local plants = require("@std/plants")
local solids = require("./solids")

local v = vector.create
local EACH_TICK = 12

---@param name string
---@param keys table
local function plant(name, keys)
    local far = keys.trunk_radius == 0 and 220 or nil
    keys.components = { "plant" }
    keys.body = not far and plants.body(keys.height, keys.trunk_radius) or nil
    keys.model = {
        scale = 1,
        sway = far and 0.3 or 0.1,
        far = far,
        parts = {
            { file = "models/" .. name .. "_trunk.glb" },
            { name = "crown", file = "models/" .. name .. "_leaves.glb" },
        },
    }
    -- The library has a `bush` of its own.
    if far then return world.patch(name, keys) end
    world.class(name, keys)
end

plant("pine", { height = 9, trunk_radius = 0.3, crown_radius = 2.4, leaf_color = "#2f6a42" })
plant("oak", { height = 8, trunk_radius = 0.42, crown_radius = 3.4, leaf_color = "#5c9438", toughness = 220 })
plant("birch", { height = 8, trunk_radius = 0.22, crown_radius = 2, leaf_color = "#dba432", toughness = 80 })
plant("palm", { height = 7, trunk_radius = 0.28, crown_radius = 3, leaf_color = "#4c9a3c" })
plant("bush", { height = 1.5, trunk_radius = 0, crown_radius = 1.2, leaf_color = "#487e36", toughness = 30 })

world.class("dry_grass", {
    components = { "flammable" },
    model = { name = "root", file = "models/dry_grass.glb", sway = 0.08, far = 190 },
    burn_time = 7,
    fire_size = v(5.5, 1, 5.5),
    fire_offset = v(0, 0.5, 0),
    burn_away = true,
})

for _, name in ipairs({ "pine_grove", "oak_grove", "rock", "boulder", "crag" }) do
    world.class(name, { body = solids(name), model = { file = "models/" .. name .. ".glb" } })
end

---@param text string
local function set_out(text)
    local count = 0
    for class, x, y, z in string.gmatch(text, "([%l_]+) (%S+) (%S+) (%S+)") do
        local position = v(tonumber(x) or 0, tonumber(y) or 0, tonumber(z) or 0)
        world.spawn(class, { position = position, rotation = v(0, (position.x * 7 + position.z * 3) % 6.28, 0) })
        count = count + 1
        if count % EACH_TICK == 0 then task.wait() end
    end
end

world.class("flora", {
    properties = { file = "" },
    replicate = { "file" },
    on_spawn = function(self)
        local text = vfs.read(self.file) or ""
        -- The plants follow the map of the ground's cover, which has no spaces.
        local space = string.find(text, " ", 1, true)
        if space then self:spawn_task(set_out, string.sub(text, space - 16)) end
    end,
})
