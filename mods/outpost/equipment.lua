-- Vehicles, stalls and stations: the library's classes with Outpost's looks. Their numbers are in data/equipment.toml.

local looks = require("./looks/people")
local things = require("./looks/things")
require("@std/life/stations")
require("@std/shop")
require("@std/vehicles")
require("@std/weapons/mounted")

---@param name string
---@return table
local function tuning(name) return assert(data.get("outpost_" .. name)) end

world.class("jeep", { extends = "car", model = things.jeep(), properties = tuning("jeep") })
world.class("launch", { extends = "boat", model = things.boat(), properties = tuning("launch") })
world.class("gun_post", { extends = "mounted_gun", properties = tuning("gun_post") })

---@param self Entity
local function stand_about(self) self:play("idle", { loop = true }) end

world.class("trader", {
    components = { "trading" },
    model = looks.trader(),
    properties = tuning("trader"),
    on_spawn = stand_about,
})
world.class("doctor", { model = looks.medic(), on_spawn = stand_about })

world.patch("fuel_tank", { components = { "life", "destructible" }, properties = tuning("fuel_tank") })

local v = vector.create

world.class("strongbox", {
    body = { size = v(1.1, 0.7, 0.7) },
    model = {
        parts = {
            { size = v(1.1, 0.55, 0.7), offset = v(0, -0.08, 0), color = "#3c4a52" },
            { name = "lid", size = v(1.14, 0.15, 0.74), offset = v(0, 0.28, 0), color = "#e0b030" },
        },
    },
    properties = tuning("strongbox"),
    on_use = function(self, user)
        self.use_label = false
        self:set_slot("lid", { offset = v(0, 0.55, 0.35), rotation = v(1.3, 0, 0) })
        events.emit("outpost:looted", self, user)
    end,
})
