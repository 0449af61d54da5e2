-- Pieces for missions that are written as tasks: waits, branches that run side by side, and words for the players.
local support = require("@std/missions/support")

---@class LineOptions
---@field seconds? number By default, as long as its sound lasts, or as it takes to read.
---@field sound? string
---@field args? table<string, string|number> Arguments for the translation.
---@field players? Player[] By default, all.

---@class NoticeOptions
---@field args? table<string, string|number> Arguments for the translation.
---@field players? Player[] By default, all.

---@class BannerOptions: NoticeOptions
---@field subtitle? string|number
---@field seconds? number 4 by default.

local sequences = {}

local LINE_OPTIONS = { seconds = "amount", sound = "text", args = "table", players = "table" }
local NOTICE_OPTIONS = { args = "table", players = "table" }
local BANNER_OPTIONS = { subtitle = "any", seconds = "amount", args = "table", players = "table" }
local LETTERS_A_SECOND, SHORTEST_LINE, BANNER_SECONDS = 15, 3, 4

sequences.wait_until = support.wait_until

---Waits for an event whose arguments pass `test`, and returns them; or nothing, after `timeout` seconds.
---@param event string
---@param test fun(...): any
---@param timeout? number
---@return any ...
function sequences.wait_for(event, test, timeout)
    if type(test) ~= "function" then
        error("`wait_for` needs a function to test the event; `task.wait_for` needs none", 0)
    end
    local began = game.time
    while not (timeout and support.has_passed(began, timeout)) do
        local arguments = table.pack(task.wait_for(event, timeout and began + timeout - game.time))
        if arguments.n > 0 and test(table.unpack(arguments, 1, arguments.n)) then
            return table.unpack(arguments, 1, arguments.n)
        end
    end
    return nil
end

---Waits until all are dead or destroyed, and returns `true`; or nothing, after `timeout` seconds.
---@param entities Entity|string|(Entity|string)[]
---@param timeout? number
---@return boolean?
function sequences.wait_defeated(entities, timeout)
    local list = support.entities(entities)
    return support.wait_until(function()
        for _, entity in ipairs(list) do
            if support.is_standing(entity) then return false end
        end
        return true
    end, timeout)
end

---Runs branches until so many have returned. Returns the number of the last of those, and its results.
---@param branches function[]
---@param needed integer
---@return integer?, any ...
local function branch(branches, needed)
    local keeper, handles, asked = support.keeper(), {}, game.tick
    local outcome, last = needed == 0 and table.pack(true) or nil, nil
    local function stop()
        for _, handle in ipairs(handles) do
            handle:cancel()
        end
    end
    -- A task is not told when it is cancelled. It only stops asking, and then its branches are to end too.
    handles[1] = keeper:every(1 / 60, function()
        if game.tick > asked + 1 then stop() end
    end)
    for index, callback in ipairs(branches) do
        if outcome then break end
        handles[index + 1] = keeper:spawn_task(function()
            local results = table.pack(pcall(callback))
            needed = needed - 1
            if outcome or results[1] and needed > 0 then return end
            outcome, last = results, index
            stop()
        end)
    end
    support.wait_until(function()
        asked = game.tick
        return outcome or not keeper.alive
    end)
    stop()
    if not outcome then return nil end
    if not outcome[1] then error(outcome[2], 0) end
    return last, table.unpack(outcome, 2, outcome.n)
end

---Runs functions side by side, and waits for all of them. An error in one ends the others, and is raised here.
---@param ... function
function sequences.all(...) branch({ ... }, select("#", ...)) end

---Runs functions side by side until one returns, and ends the others. Returns its number, and then its results.
---@param ... function
---@return integer?, any ...
function sequences.race(...) return branch({ ... }, math.min(1, select("#", ...))) end

---Shows a small line. It does not wait.
---@param text string
---@param options? NoticeOptions
function sequences.notice(text, options)
    options = options or {}
    support.check("a notice", options, NOTICE_OPTIONS)
    for _, player in ipairs(options.players or game.players()) do
        player:send("std:notice", text, options.args)
    end
end

---@param value any
---@return any
local function as_text(value) return type(value) == "number" and tostring(value) or value end

---Shows large words, such as a chapter's name. It does not wait.
---@param title string|number
---@param options? BannerOptions
function sequences.banner(title, options)
    options = options or {}
    if title == nil then error("a banner needs a title", 0) end
    support.check("a banner", options, BANNER_OPTIONS)
    local banner = { title = as_text(title), subtitle = as_text(options.subtitle) }
    support.check("a banner", banner, { title = "text", subtitle = "text" })
    support.keeper()
    banner.args, banner.began, banner.seconds = options.args, game.time, options.seconds or BANNER_SECONDS
    for _, player in ipairs(options.players or game.players()) do
        player.shared.banner = banner
    end
end

---Shows a line of dialogue, in place of any other. It does not wait, and returns the line's seconds and its sound.
---@param speaker? string|Entity A name, or an entity with a `title`.
---@param text string
---@param options? LineOptions
---@return number, Sound[]
function sequences.show_line(speaker, text, options)
    options = options or {}
    support.check("a line", options, LINE_OPTIONS)
    if type(text) ~= "string" then error("a line needs a speaker, or nil, and then its text", 0) end
    local name = speaker
    if speaker and type(speaker) ~= "string" then name = speaker.title or speaker.name end
    local seconds = options.seconds
        or options.sound and sound.length(options.sound) + 0.3
        or math.max(SHORTEST_LINE, 1 + (utf8.len(text) or #text) / LETTERS_A_SECOND)
    support.keeper()
    local voices = {}
    for index, player in ipairs(options.players or game.players()) do
        player.shared.line = { speaker = name, text = text, args = options.args, began = game.time, seconds = seconds }
        voices[index] = options.sound and sound.play(options.sound, { group = "voice", player = player })
    end
    return seconds, voices
end

---Shows a line of dialogue while play goes on, and waits for its end.
---@param speaker? string|Entity
---@param text string
---@param options? LineOptions
function sequences.say(speaker, text, options) task.wait((sequences.show_line(speaker, text, options))) end

events.on("std:missions_cleared", function()
    for _, player in ipairs(game.players()) do
        player.shared.line, player.shared.banner = nil, nil
    end
end)

return sequences
