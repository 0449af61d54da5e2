-- The widgets `scoreboard` and `match_result`.
local style = require("@std/hud/client/style")
local words = require("./words")

local colors = style.colors
local ROW, MOST_ROWS, LONGEST_NAME = 24, 12, 24
local COLUMNS = { { "score", 170 }, { "kills", 95 }, { "deaths", 20 } }

---Returns the best rows, and the player's own in any case.
---@param match table
---@param team string?
---@param most integer
---@return table[]
local function rows_of(match, team, most)
    local rows = {}
    for _, row in ipairs(match.board) do
        if (not team or row.team == team) and (#rows < most or row.id == match.id) then
            rows[math.min(#rows + 1, most)] = row
        end
    end
    return rows
end

---@param row table
---@return string
local function note_on(row)
    if row.is_bot or row.is_away then return words.text(row.is_bot and "std-match-bot" or "std-match-away") end
    for _, player in ipairs(game.players()) do
        if player.id == row.player and player.ping_ms > 0 then return player.ping_ms .. " ms" end
    end
    return ""
end

---Draws one team's table, or everyone's, and returns its height.
---@param match table
---@param team string?
---@param x number
---@param y number
---@param width number
---@return number
local function draw_table(match, team, x, y, width)
    local rows = rows_of(match, team, team and math.floor(MOST_ROWS / #match.teams) or MOST_ROWS)
    local height = (#rows + 1) * ROW + 10
    style.panel(x, y, width, height, 1.45)
    style.rect(x, y, width, ROW + 2, team and style.fade(words.color(match, team), 0.7) or "#ffffff28", 5)
    if team then style.text(words.title(match, team), x + 14, y + 13, 17) end
    for _, column in ipairs(COLUMNS) do
        style.text(words.text("std-match-" .. column[1]), x + width - column[2], y + 13, 14, nil, "right")
    end
    for index, row in ipairs(rows) do
        local middle = y + index * ROW + 17
        local color = row.id == match.id and colors.accent or row.entity and colors.text or "#909890"
        if row.id == match.id then style.rect(x + 4, middle - ROW / 2, width - 8, ROW, "#ffffff18", 3) end
        style.text(row.name:sub(1, (utf8.offset(row.name, LONGEST_NAME + 1) or 0) - 1), x + 14, middle, 17, color)
        style.text(note_on(row), x + width - 240, middle, 13, "#909890", "right")
        for _, column in ipairs(COLUMNS) do
            style.text(row[column[1]], x + width - column[2], middle, 17, color, "right")
        end
    end
    return height
end

---@param frame HudFrame
---@param place Widget
local function draw_board(frame, place)
    local match = frame.shared.match
    if not match or not (match.result or input.value("scoreboard")) then return end
    local x, y = style.corner(place, place.width, 0)
    if not match.has_teams then return draw_table(match, nil, x, y, place.width) end
    for _, side in ipairs(match.teams) do
        y = y + draw_table(match, side.name, x, y, place.width) + 6
    end
end

---@param frame HudFrame
---@param place Widget
local function draw_result(frame, place)
    local match = frame.shared.match
    local result = match and match.result
    if not result then return end
    local x, y = style.corner(place, 0, 0)
    local has_won, heading = result.winner == match.team, "draw"
    if result.winner and not match.id then
        has_won, heading = true, result.is_final and "over" or "round-over"
    elseif result.winner and result.is_final then
        heading = has_won and "victory" or "defeat"
    elseif result.winner then
        heading = has_won and "round-won" or "round-lost"
    end
    local lines = {}
    if result.winner then lines[1] = words.text("std-match-winner", { team = words.title(match, result.winner) }) end
    if result.reason then lines[#lines + 1] = words.text(result.reason) end
    local next_up = result.is_final and "std-match-next-match" or "std-match-next-round"

    style.rect(0, y, hud.width, 124, style.fade(colors.panel, 0.8))
    local color = not result.winner and colors.text or has_won and colors.good or colors.danger
    style.text(words.text("std-match-" .. heading), x, y + 36, 48, color, "center")
    style.text(table.concat(lines, "  ·  "), x, y + 78, 20, nil, "center")
    style.text(words.text(next_up, { count = words.left(match.ends) }), x, y + 105, 15, colors.dim, "center")
end

return function(widgets)
    -- Outside a match the key is free for the host's list of players. No lock on the controls outranks this context.
    input.context("scoreboard", { label = "Matches", priority = 20, active = true })
    input.action("scoreboard", { label = "Scoreboard", keys = "tab", context = "scoreboard" })
    events.on(
        "frame",
        function() input.set_context("scoreboard", game.player ~= nil and game.player.shared.match ~= nil) end
    )
    widgets.add("match_result", { anchor = "top", y = 150, order = 60, draw = draw_result })
    widgets.add("scoreboard", { anchor = "top", y = 284, width = 540, order = 60, draw = draw_board })
end
