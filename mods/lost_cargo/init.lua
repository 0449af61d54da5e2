-- A side quest in the campaign: `tidelock outpost lost_cargo`. It is one task, which a save resumes where it waits.

local objectives = require("@std/objectives")
local players = require("@std/players")
local sequences = require("@std/sequences")
local at = require("@outpost").places.island.at

local REWARD = 200

local function quest()
    local wreck, home = at.lighthouse.position, at.village.position
    objectives.run("find", { text = "Find Anselm's lost cargo", at = wreck, reach = 60, optional = true })

    local cargo = world.spawn("outpost:drum", { name = "cargo", position = wreck + vector.create(0, 1, 0) })
    local thieves =
        { world.spawn("outpost:soldier", { position = wreck }), world.spawn("outpost:brute", { position = wreck }) }
    for _, thief in ipairs(thieves) do
        players.place(thief, wreck)
    end
    sequences.notice("Thieves have found it first")
    objectives.run("thieves", { text = "Deal with the thieves", defeat = thieves, optional = true })

    objectives.run("take", { text = "Pick up the cargo", at = cargo, reach = 3, optional = true })
    cargo:destroy()

    objectives.run("return", { text = "Bring the cargo to the village", at = home, reach = 15, optional = true })
    for _, player in ipairs(game.players()) do
        if player.entity then player.entity:give("money", REWARD) end
    end
    sequences.say("Anselm", "My lamp oil! Here is something for your trouble.")
end

-- A mode's patch leaves the rest of it as it is.
game.patch("outpost:single", {
    wrap = {
        on_start = function(inner)
            inner()
            task.start("quest", quest)
        end,
        on_end = function(inner)
            local running = task.find("quest")
            if running then running:cancel() end
            inner()
        end,
    },
})
