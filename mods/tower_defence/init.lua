-- A whole game: `tidelock tower_defence`. This file has the waves, and what players can ask for.
require("./creeps")
local board = require("./board")
local towers = require("./towers")

local rules, shared = board.rules, mod.shared

game.mode("defend", {
    title = "Tower defence",
    on_start = function()
        shared.money, shared.lives, shared.wave = rules.money, rules.lives, 0
        shared.outcome, shared.next_wave_at = nil, nil
    end,
    on_player_joined = function(player)
        player.shared.cursor = board.square(vector.create(rules.size[1], 0, rules.size[2]) / 2)
        player.shared.chosen = rules.towers[1]
        player:set_context("td", true) -- so that the keys do nothing in other mods' modes
    end,
    run = function() -- a save keeps this task wherever it waits
        task.wait_for("td_wave_called")
        for number, wave in ipairs(rules.waves) do
            shared.wave, shared.next_wave_at = number, nil
            for _ = 1, wave.count do
                if shared.outcome then return end
                world.spawn(wave.creep, { position = board.corner(1) })
                task.wait(wave.gap)
            end
            while world.count("creep") > 0 do
                task.wait()
            end
            if number == #rules.waves and not shared.outcome then shared.outcome = "won" end
            if shared.outcome then return end
            shared.next_wave_at = game.time + rules.rest
            task.wait_for("td_wave_called", rules.rest)
        end
    end,
    on_post_update = function()
        if shared.lives == 0 then shared.outcome = "lost" end
    end,
})

---Keys and clicks both end here.
---@param player Player
---@param order "build"|"sell"|"next"
local function obey(player, order)
    if shared.outcome then
        if order == "next" then game.set_mode("defend") end
    elseif order == "next" then
        events.emit("td_wave_called")
    else
        local refusal = towers[order](player.shared.cursor, player.shared.chosen)
        if refusal then player:send("td_refused", refusal) end
    end
end

input.context("td", { label = "Tower defence" })
input.action(
    "td_move",
    { context = "td", label = "Cursor", left = "a", right = "d", down = "s", up = "w", interval = 0.15 }
)
input.action("td_build", { context = "td", label = "Build or upgrade", keys = "space" })
input.action("td_sell", { context = "td", label = "Sell", keys = "x" })
input.action("td_next", { context = "td", label = "Next wave, or play again", keys = "n" })

input.on(
    "td_move",
    "triggered",
    function(player, way) player.shared.cursor = board.square(player.shared.cursor + vector.create(way.x, 0, -way.y)) end
)
local ORDERS = { "build", "sell", "next" }
for _, order in ipairs(ORDERS) do
    input.on("td_" .. order, "started", function(player) obey(player, order) end)
end
for index, name in ipairs(rules.towers) do
    input.action(name, { context = "td", label = assert(data.get(name)).title, keys = tostring(index) })
    input.on(name, "started", function(player) player.shared.chosen = name end)
end

-- Only a client knows where its pointer is, so the mouse comes as messages.
local ORDER, TOWER = { type = "string", choices = ORDERS }, { type = "string", choices = rules.towers }
net.on("td_order", obey, { args = { ORDER } })
net.on("td_choose", function(player, name) player.shared.chosen = name end, { args = { TOWER } })
net.on("td_point", function(player, point) player.shared.cursor = board.square(point) end, { args = { "vector" } })
