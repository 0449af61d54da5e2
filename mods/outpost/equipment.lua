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
