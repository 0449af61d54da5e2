-- A match's widgets: `require("@std/match/client")`.
local measures = require("@std/hud/client/measures")
local style = require("@std/hud/client/style")
local widgets = require("@std/hud/client")
local words = require("./client/words")

if widgets.get("match_score") then return end

local colors = style.colors
local NEWS_SECONDS, OWN_KILL_SECONDS, HURRY = 7, 2, 30
local PLATE, CLOCK = 120, 96

---Returns the sides whose scores are shown: all teams, or the player and their best rival; to a spectator, the best two.
---@param match table
---@return table[]
local function contenders(match)
    if match.has_teams then return match.teams end
    local own, rival = match.team or match.board[1] and match.board[1].team, nil
    for _, side in ipairs(match.teams) do
        if side.name ~= own and (not rival or side.score > rival.score) then rival = side end
    end
    return { words.side(match, own), rival }
end

---@param frame HudFrame
---@param place Widget
local function draw_score(frame, place)
    local match = frame.shared.match
    if not match then return end
    local sides = contenders(match)
    local width = CLOCK + math.ceil(#sides / 2) * 2 * (PLATE + 4)
    local edge, y = style.corner(place, width, 48)
    local middle = edge + width / 2
    local is_by_rounds = match.score_limit == 0 and match.wins > 1
    local limit = is_by_rounds and match.wins or match.score_limit
    for index, side in ipairs(sides) do
        local reach = CLOCK / 2 + 4 + math.floor((index - 1) / 2) * (PLATE + 4)
        local x, color = index % 2 == 1 and middle - reach - PLATE or middle + reach, words.color(match, side.name)
        local score = is_by_rounds and side.wins or side.score
        style.panel(x, y, PLATE, 48, 1.2)
        if side.name == match.team then style.rect(x, y, PLATE, 48, style.fade(color, 0.3), 5) end
        style.text(score, x + PLATE / 2, y + 16, 26, nil, "center")
        local wins = not is_by_rounds and match.wins > 1 and (" (%d)"):format(side.wins) or ""
        style.text(words.title(match, side.name) .. wins, x + PLATE / 2, y + 35, 13, colors.dim, "center")
        style.bar(x + 4, y + 44, PLATE - 8, 3, limit > 0 and score / limit or 1, color)
    end

    local left = match.phase == "play" and match.ends and words.left(match.ends)
    local clock = left and ("%d:%02d"):format(math.floor(left / 60), left % 60) or "–"
    style.panel(middle - CLOCK / 2, y, CLOCK, 48, 1.2)
    style.text(clock, middle, y + 16, 22, left and left <= HURRY and colors.danger or nil, "center")
    if limit > 0 then
        style.text(words.text("std-match-limit", { count = limit }), middle, y + 36, 13, colors.dim, "center")
    end
end

---Returns a line of the feed as pieces, each a text and its colour.
---@param match table
---@param line table
---@return string[][]
local function pieces_of(match, line)
    if line.text then
        local args = table.clone(line.args or {})
        args.name, args.team = line.name, words.title(match, line.team)
        args.point = args.point and words.text(args.point)
        return { { words.text(line.text, args), words.color(match, line.team) } }
    end
    local color = words.color(match, line.victim_team)
    if not line.name then return { { words.text("std-match-died", { name = line.victim }), color } } end
    return {
        { line.name, words.color(match, line.team) },
        { line.weapon and "[" .. words.text(line.weapon) .. "]" or words.text("std-match-killed"), "#a8b0a8" },
        { line.victim, color },
    }
end

---@param frame HudFrame
---@param place Widget
local function draw_feed(frame, place)
    local match = frame.shared.match
    if not match or match.result then return end
    local rows, widest = {}, 0
    for _, line in ipairs(match.feed) do
        local opacity = measures.presence(game.time - line.time + 0.2, NEWS_SECONDS)
        if opacity > 0 then
            local row = { pieces = pieces_of(match, line), width = 10, opacity = opacity }
            for _, piece in ipairs(row.pieces) do
                row.width = row.width + style.text_width(piece[1], 16) + 10
            end
            rows[#rows + 1], widest = row, math.max(widest, row.width)
        end
    end
    local left, top = style.corner(place, widest, #rows * 28)
    for index, row in ipairs(rows) do
        local x, y = left + widest - row.width, top + (index - 1) * 28
        style.panel(x, y, row.width, 25, row.opacity * 1.3)
        for _, piece in ipairs(row.pieces) do
            local room = style.text_width(piece[1], 16) + 10
            style.text(piece[1], x + 5 + room / 2, y + 12.5, 16, style.fade(piece[2], row.opacity), "center")
            x = x + room
        end
    end
end

---@param text string
---@param x number
---@param y number
---@param size number
---@param color? string
local function draw_plate(text, x, y, size, color)
    local width = style.text_width(text, size) + size * 1.2
    style.panel(x - width / 2, y - size * 0.8, width, size * 1.6)
    style.text(text, x, y, size, color, "center")
end

---The countdown, the wait to respawn, protection, and the player's own kills.
---@param frame HudFrame
---@param place Widget
local function draw_status(frame, place)
    local match = frame.shared.match
    if not match or match.result then return end
    local x, y = style.corner(place, 0, 0)
    if match.phase == "warm_up" then
        style.text(math.max(1, words.left(match.ends)), x, y - 250, 84, colors.accent, "center")
        if match.wins > 1 then draw_plate(words.text("std-match-round", { count = match.round }), x, y - 38, 18) end
        if match.goal ~= "" then draw_plate(words.text(match.goal), x, y, 22) end
        local key = style.key_name("scoreboard")
        return style.hint(key, words.text("std-match-scoreboard"), x, y + 42, true)
    end
    if not match.id then return end
    local name, killer, victim = "", nil, nil
    for _, row in ipairs(match.board) do
        if row.id == match.id then name = row.name end
    end
    for _, line in ipairs(match.feed) do
        local is_fresh = game.time - line.time < OWN_KILL_SECONDS
        if line.victim == name and line.victim_team == match.team then killer = line.name end
        if is_fresh and line.name == name and line.team == match.team then victim = line.victim or victim end
    end
    if not frame.entity or frame.entity.dead then
        if killer then
            draw_plate(words.text("std-match-killed-by", { name = killer }), x, y - 42, 24, colors.danger)
        end
        local count = match.respawn_at and math.max(1, words.left(match.respawn_at))
        draw_plate(
            count and words.text("std-match-respawn", { count = count }) or words.text("std-match-waiting"),
            x,
            y,
            20
        )
    elseif victim then
        draw_plate(words.text("std-match-you-killed", { name = victim }), x, y, 18, colors.accent)
    elseif match.protected_until then
        draw_plate(words.text("std-match-protected"), x, y, 18, colors.armor)
    end
end

---@param frame HudFrame
---@param place Widget
local function draw_goal(frame, place)
    local match = frame.shared.match
    if not match or match.phase ~= "play" or match.goal == "" then return end
    local lines = style.wrap(words.text(match.goal), 16, place.width - 20)
    local x, y = style.corner(place, place.width, #lines * 20 + 12)
    style.panel(x, y, place.width, #lines * 20 + 12)
    for index, line in ipairs(lines) do
        style.text(line, x + 12, y + index * 20 - 4, 16)
    end
end

widgets.add("match_score", { anchor = "top", y = 72, draw = draw_score })
widgets.add("match_goal", { x = 24, y = 24, width = 280, draw = draw_goal })
widgets.add("match_status", { anchor = "center", y = 150, draw = draw_status })
widgets.add("kill_feed", { anchor = "top_right", x = -24, y = 230, draw = draw_feed })
require("./client/stakes")(widgets)
require("./client/board")(widgets)
