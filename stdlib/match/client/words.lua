-- The words and colours of a match's widgets.
local style = require("@std/hud/client/style")

local words = {}

-- What is shown where no mod translates these ids.
local ENGLISH = {
    ["std-match-round"] = "Round { $count }",
    ["std-match-limit"] = "first to { $count }",
    ["std-match-respawn"] = "Back in { $count }",
    ["std-match-waiting"] = "Out until the next round",
    ["std-match-protected"] = "Protected",
    ["std-match-killed"] = "killed",
    ["std-match-died"] = "{ $name } died",
    ["std-match-you-killed"] = "You killed { $name }",
    ["std-match-killed-by"] = "Killed by { $name }",
    ["std-match-victory"] = "VICTORY",
    ["std-match-defeat"] = "DEFEAT",
    ["std-match-draw"] = "DRAW",
    ["std-match-round-won"] = "ROUND WON",
    ["std-match-round-lost"] = "ROUND LOST",
    ["std-match-over"] = "MATCH OVER",
    ["std-match-round-over"] = "ROUND OVER",
    ["std-match-winner"] = "{ $team } wins",
    ["std-match-by-score"] = "The score limit is reached",
    ["std-match-by-time"] = "Time is up",
    ["std-match-by-survival"] = "Nobody else is left",
    ["std-match-next-round"] = "Next round in { $count }",
    ["std-match-next-match"] = "Next match in { $count }",
    ["std-match-score"] = "Score",
    ["std-match-kills"] = "Kills",
    ["std-match-deaths"] = "Deaths",
    ["std-match-bot"] = "bot",
    ["std-match-away"] = "away",
    ["std-match-scoreboard"] = "Scores",
    ["std-match-flag-taken"] = "{ $name } has taken the flag",
    ["std-match-flag-returned"] = "{ $name } has returned the flag",
    ["std-match-flag-home"] = "The flag of { $team } is back",
    ["std-match-flag-captured"] = "{ $name } scores for { $team }",
    ["std-match-flag-status-home"] = "home",
    ["std-match-flag-status-carried"] = "taken",
    ["std-match-flag-status-dropped"] = "dropped",
    ["std-match-carrying"] = "You have the flag. Take it to your own.",
    ["std-match-carrying-blocked"] = "You have the flag, but yours must be home to score.",
    ["std-match-point-taken"] = "{ $team } has taken { $point }",
    ["std-match-capturing"] = "Taking { $point }",
    ["std-match-contested"] = "{ $point } is contested",
}

---@param id string
---@param args? table
---@return string
function words.text(id, args)
    local text = style.translate(id, args)
    return text == id and ENGLISH[id] and style.translate(ENGLISH[id], args) or text
end

---@param match table
---@param team string|false|nil
---@return table?
function words.side(match, team)
    for _, side in ipairs(match.teams) do
        if side.name == team then return side end
    end
    return nil
end

---A fighter's name is never translated.
---@param match table
---@param team string?
---@return string
function words.title(match, team)
    local side = words.side(match, team)
    if not side then return "" end
    return match.has_teams and words.text(side.title) or side.title
end

---@param match table
---@param team string|false|nil
---@return string
function words.color(match, team)
    if not match.has_teams then return team == match.team and style.colors.accent or style.colors.text end
    local side = words.side(match, team)
    return side and side.color or style.colors.dim
end

---@param time number
---@return integer # Whole seconds until then.
function words.left(time) return math.max(0, math.ceil(time - game.time)) end

return words
