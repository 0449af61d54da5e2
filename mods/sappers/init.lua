-- A new enemy: `tidelock outpost sappers`. Shoot him before he is near.

local blast = require("@std/blast")
local humanoid = require("@std/humanoid")
local players = require("@std/players")
require("@std/ai")

local v = vector.create
local KEG =
    { parent = "torso", shape = "cylinder", radius = 0.22, height = 0.6, offset = v(0, 0.25, 0.36), color = "#e03020" }

world.class("sapper", {
    components = { "character", "life", "ai" },
    model = humanoid.model({ shirt = "#d88a20", headwear = "hood", parts = { KEG } }),
    properties = { team = "raiders", title = "Sapper", max_health = 30, personality = "brute" },

    on_spawn = function(self) self:every(0.1, self.sniff, self) end,

    sniff = function(self)
        local prey = self:linked("prey")
        if prey and not self.dead and vector.magnitude(prey.position - self.position) < 2.5 then self:kill() end
    end,

    -- `life` sends this however he dies, so he is a danger to his friends too.
    on_die = function(self)
        blast(self.position, { radius = 6, damage = 70, attacker = self, sound = "outpost/sounds/explosion.ogg" })
    end,
})

timer.every(mod.settings.interval, function()
    for _, player in ipairs(game.players()) do
        local hero = player.entity
        local spot = hero and hero:is_a("outpost:hero") and nav.nearest(hero.position + hero.forward * 30, 15)
        if hero and spot and world.count("sapper") < 4 then
            local sapper = world.spawn("sapper", { position = spot })
            players.place(sapper, spot)
            sapper:link("prey", hero)
            sapper:order({ goal = "go_to", to = hero, pace = "sprint", fight = "never" })
        end
    end
end)
