-- The hero, the raiders and the islanders. Their numbers are in data/people.toml.

local looks = require("./looks/people")
require("@std/ai")
require("@std/inventory")
require("@std/players")

---@param name string
---@return table
local function tuning(name) return assert(data.get("outpost_" .. name)) end

world.class("hero", {
    components = { "character", "life", "armed", "inventory" },
    model = looks.hero(),
    properties = tuning("hero"),
    on_defend = function(self, hit) hit.amount = hit.amount * self.frailty * (self.vehicle and self.exposure or 1) end,
})

world.class("soldier", {
    components = { "character", "life", "armed", "inventory", "ai" },
    model = looks.soldier(),
    properties = tuning("soldier"),
})

for kind, look in pairs({ heavy = looks.heavy, archer = looks.archer, officer = looks.officer, brute = looks.heavy }) do
    world.class(kind, { extends = "soldier", model = look(), properties = tuning(kind) })
end

world.class("villager", {
    components = { "character", "life", "ai" },
    model = looks.villager(),
    properties = tuning("villager"),
})
