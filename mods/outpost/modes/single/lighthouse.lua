-- What the graph in data/lighthouse.toml needs beyond the library's nodes.

local graphs = require("@std/graphs")
local hero = require("./hero")
local looks = require("../../looks/people")
local teams = require("@std/teams")
local turns = require("@std/turns")

world.class("chief", {
    extends = "brute",
    model = looks.officer({ bulk = 1.35, beard = "#aaa" }),
    properties = assert(data.get("outpost_chief")),
    on_use = function(self, user)
        self.use_label = false
        teams.set(self, "raiders")
        self:order({ goal = "attack", to = user })
        turns.start({ user, self })
    end,
    -- Whoever strikes first gets a fight without rules.
    on_hurt = function(self)
        self.use_label = false
        teams.set(self, "raiders")
    end,
})

graphs.node("outpost_reward", {
    settings = { items = "texts" },
    outputs = { "done" },
    inputs = {
        start = function(node)
            hero.give(node:get("items"))
            node:fire("done")
        end,
    },
})

return function() return graphs.start("outpost_lighthouse") end
