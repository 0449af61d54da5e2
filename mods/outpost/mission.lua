-- The game mode. The client shows whatever is in `mod.shared`.

local populate = require("./populate")

local approaches = assert(data.get("outpost_layout")).approaches
local tuning = assert(data.get("outpost_mission"))

-- The defaults make a vector of the file's three numbers.
local fair = assert(data.get("outpost_weather", { wind = vector.zero }))
local storm = assert(data.get("outpost_storm", { wind = vector.zero }))

input.action("again", { label = "outpost-again", keys = { "enter", "r", "pad_x" } })

---@param text string? The id of a message in locale/.
---@param place Entity?
local function set_objective(text, place)
    mod.shared.objective, mod.shared.place, mod.shared.progress = text, place, nil
end

---@param zone Entity
local function wait_for_hero(zone)
    while not zone:is_held() do
        task.wait_for("outpost:zone_entered")
    end
end

---@param number integer
---@param count integer
local function reinforce(number, count)
    local from, guards = approaches[(number - 1) % #approaches + 1], {}
    for index = 1, count do
        local x, z = from.x + index * 1.3 - count * 0.65, from.z + index * 1.3 - count * 0.65
        local route = { world.find("beacon").position }
        guards[index] =
            populate.place({ class = "guard", x = x, z = z, route = route, patrol_speed = tuning.march_speed })
    end
    mod.shared.notice = { text = "outpost-reinforcements", time = game.time }
    events.emit("outpost:reinforcements", guards)
end

---@param result "won"|"lost"
local function finish(result)
    set_objective(nil)
    mod.shared.result, mod.shared.seconds = result, game.time - mod.shared.began
    for _, hero in ipairs(world.all("hero")) do
        if hero.state == "active" then hero:goto_state("safe") end
    end
    sound.play(result == "won" and "sounds/victory.ogg" or "sounds/defeat.ogg", { group = "music" })
    events.emit("outpost:mission_ended", result)
end

-- The whole story, as one task. A save in the middle of any wait resumes there.
local function mission()
    local beacon, exit = assert(world.find("beacon")), assert(world.find("exit"))
    set_objective("outpost-reach", beacon)
    wait_for_hero(beacon)

    events.emit("outpost:alarm", beacon)
    sound.play("sounds/alarm.ogg", { entity = beacon, range = 200, subtitle = "outpost-heard-alarm" })
    weather.set(storm, tuning.upload_time / 2)
    for number, wave in ipairs(tuning.waves) do
        beacon:after(wave.delay, reinforce, number, wave.guards)
    end

    local progress = 0
    while progress < 1 do
        set_objective(beacon:is_held() and "outpost-hold" or "outpost-return", beacon)
        mod.shared.progress = progress
        task.wait(0.1)
        progress = progress + (beacon:is_held() and 0.1 / tuning.upload_time or 0)
    end

    set_objective("outpost-run", exit)
    sound.play("sounds/objective.ogg", { group = "interface" })
    wait_for_hero(exit)
    finish("won")
end

local function abandon()
    local running = task.find("mission")
    if running then running:cancel() end
end

events.on("outpost:guard_killed", function() mod.shared.kills = (mod.shared.kills or 0) + 1 end)

events.on("outpost:hero_killed", function()
    for _, hero in ipairs(world.all("hero")) do
        if hero.state == "active" then return end
    end
    if task.find("mission") then
        abandon()
        finish("lost")
    end
end)

game.mode("mission", {
    title = "outpost-mission",
    description = "outpost-mission-about",
    level = "levels/outpost.toml",

    on_start = function()
        mod.shared.kills, mod.shared.began = 0, game.time
        weather.reset()
        weather.set(fair)
        populate.valley()
        task.start("mission", mission)
    end,

    on_player_joined = populate.hero,

    on_player_left = function(player)
        if player.entity then player.entity:destroy() end
    end,

    on_update = function()
        for _, player in ipairs(mod.shared.result and game.players() or {}) do
            if player:pressed("again") then game.set_mode(game.current_mode) end
        end
    end,

    on_end = function()
        abandon()
        for key in pairs(mod.shared) do
            mod.shared[key] = nil
        end
    end,
})
