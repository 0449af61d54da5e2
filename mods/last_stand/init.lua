-- A game mode, from Outpost's arena and people: `tidelock last_stand`.

local objectives = require("@std/objectives")
local players = require("@std/players")
local sequences = require("@std/sequences")
local at = require("@outpost").places.arena.at

local KINDS = { "outpost:soldier", "outpost:brute", "outpost:soldier", "outpost:heavy", "outpost:officer" }
local KIT = { "outpost_rifle", "outpost_machete", "std_bullets 150", "outpost_grenade 3" }
local wave = 0

---@return true?
local function is_anyone_standing()
    for _, player in ipairs(game.players()) do
        if player.entity and not player.entity.dead then return true end
    end
end

---@param number integer
local function attack(number)
    sequences.wait_until(is_anyone_standing)
    wave = number
    sequences.banner("Wave " .. wave)
    local raiders = {}
    for index = 1, wave + 1 do
        raiders[index] = world.spawn(KINDS[(index - 1) % #KINDS + 1])
        players.place(raiders[index], at["spawn_" .. math.random(8)].position)
        raiders[index]:order({ goal = "hunt", to = at.point_b.position, radius = 15 })
    end
    objectives.run("wave", { text = "Beat wave " .. wave, defeat = raiders })
end

game.mode("waves", {
    title = "Last stand",
    description = "Hold the arena against ever larger waves.",
    level = "outpost/levels/arena.toml",
    on_start = function() weather.set({ sea_level = 0, fog_distance = 620, time_of_day = 16.5 }) end,
    on_player_joined = function(player)
        players.spawn(player, "outpost:hero", { position = at.point_b.position, fields = { items = KIT } })
    end,
    run = function()
        for number = 1, math.huge do
            task.wait(4)
            attack(number)
        end
    end,
})

events.on("killed", function(entity)
    if not entity.player or game.current_mode ~= "last_stand:waves" or is_anyone_standing() then return end
    sequences.banner("Overrun", { subtitle = "You fell in wave " .. wave })
    entity:after(5, game.set_mode, "waves")
end)
