-- Items that lie in the world.

local common = require("@std/common")
local figure = require("@std/weapons/figure")
local items = require("@std/items")
local limiter = require("@std/limiter")
local show = require("@std/weapons/show")

local v = vector.create
local HOVER = 0.45
local SCATTER = 0.7
local GROUND_SEARCH = 30
local DROP_GRACE = 1.5

local dropped = limiter.new("dropped_items", { count = 96, age = 120 })

local pickups = {}

---Gives a collector as much as it has room for.
---@param self Entity
---@param collector Entity
local function collect(self, collector)
    local def = items.get(self.item)
    if not def or not collector.give or collector.dead or not self.alive then return end
    local name, count = def.name, self.count
    if def.kind == "weapon" and collector:count_of(name) > 0 then
        -- A second one is worth only the rounds in it.
        def, count = items.get(def.ammo), math.max(1, self.weapon and self.weapon.loaded or def.magazine)
        if not def then return end
    end
    local taken = collector:give(def.name, count, self.weapon)
    if taken == 0 then return end
    show.sound(def, "pickup", self.position)
    if collector.player then
        local text = taken > 1 and "std-hud-picked-up" or def.title
        collector.player:send("std:notice", text, { item = def.title, count = taken })
    end
    events.emit("item_picked_up", collector, def.name, taken, self)
    if not self.alive then return end
    if def.name == name and taken < count then
        self.count = count - taken
        return
    end
    self:broadcast("picked_up", collector)
    if self.alive then self:destroy() end
end

world.class("pickup", {
    properties = { item = "", count = 0 },
    replicate = { "item" },
    body = { kind = "trigger", shape = "sphere", radius = 0.8 },
    model = {
        clips = "@std/inventory/pickup.toml",
        animation = "turn",
        far = 70,
        parts = {
            { name = "pivot" },
            {
                shape = "cylinder",
                radius = 0.3,
                height = 0.01,
                offset = v(0, -0.35, 0),
                color = "#70582080",
                additive = true,
            },
        },
    },
    on_spawn = function(self)
        local def = items.need(self.item)
        self.count = self.count > 0 and self.count or def.bundle
        self.title, self.use_label = def.title, "Take"
        figure.put(self, def.model, "pivot")
        if def.kind == "weapon" then self:set_slot("held", { offset = v(0, 0, -def.muzzle.z / 3) }) end
    end,
    on_use = collect,
    on_trigger_enter = function(self, other)
        if other == self.dropper and game.time < self.dropped_at + DROP_GRACE then return end
        if other.player or other.picks_up then collect(self, other) end
    end,
})

---Lays an item on the ground under a place. What is dropped goes after two minutes, or when there is too much of it.
---@param position vector
---@param item string
---@param count? integer
---@param fields? table
---@return Entity
function pickups.drop(position, item, count, fields)
    fields = fields or {}
    local below, ignored = nil, {}
    for _ = 1, 4 do
        below = physics.raycast(position, v(0, -1, 0), GROUND_SEARCH, { ignore = ignored })
        if not below or not below.entity.health then break end
        ignored[#ignored + 1] = below.entity
    end
    fields.item, fields.count, fields.dropped_at = items.need(item).name, count, game.time
    fields.position = below and below.point + v(0, HOVER, 0) or position
    return dropped:add(world.spawn("pickup", fields))
end

---Returns the place of the nth of several things that are dropped together.
---@param center vector
---@param index integer
---@return vector
function pickups.beside(center, index)
    local way = v(math.cos(index * 2.4), 0, math.sin(index * 2.4))
    local wall = physics.raycast(center, way, SCATTER)
    return center + way * (wall and wall.distance / 2 or SCATTER)
end

if common.is_first("pickups") then
    events.on("std:loot_dropped", function(center, loot)
        for index, entry in ipairs(items.parse(loot)) do
            pickups.drop(pickups.beside(center, index), entry.name, entry.count)
        end
    end)
end

return pickups
