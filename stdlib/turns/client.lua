-- Shows a turn-based fight: the order, whose turn it is, and the action points. `require("@std/turns/client")`

local is_leader = require("@std/common/client/is_leader")("turns")

local GOLD, PANEL, FAINT = "#ffd060", "#10141cc0", "#ffffff38"
local CARD, MOST_CARDS, PIP, MOST_PIPS = 104, 7, 22, 24

---@param fight table
---@param hero Entity?
local function draw_order(fight, hero)
    local members = {}
    for _, member in ipairs(fight.members) do
        if member.alive and not member.dead then members[#members + 1] = member end
    end
    local count, first = math.min(#members, MOST_CARDS), table.find(members, fight.current) or 1
    for place = 1, count do
        local member, x = members[(first + place - 2) % #members + 1], (place - (count + 1) / 2) * (CARD + 6)
        local is_friend = member == hero or hero and hero.team and member.team == hero.team
        local title = member == hero and "You" or member.title or member.name or is_friend and "Ally" or "Enemy"
        local is_current = member == fight.current
        hud.rect({ anchor = "top", x = x, y = 72, width = CARD, height = 40, radius = 4, color = PANEL })
        hud.text(locale.text(title), { anchor = "top", x = x, y = 77, size = 16, color = is_current and GOLD or nil })
        hud.bar(member.health and member.health / member.max_health or 1, {
            anchor = "top",
            x = x,
            y = 102,
            width = CARD - 16,
            height = 4,
            color = is_friend and "#60d080" or "#f05a48",
        })
        if is_current and member ~= hero then hud.marker(member.position + vector.create(0, 1.3, 0), "") end
    end
end

---@param fight table
local function draw_points(fight)
    local count = math.min(math.ceil(fight.max_points), MOST_PIPS)
    hud.rect({
        anchor = "bottom",
        y = -28,
        width = math.max(count * (PIP + 5) + 24, 280),
        height = 62,
        radius = 6,
        color = PANEL,
    })
    for pip = 1, count do
        local x, share = (pip - (count + 1) / 2) * (PIP + 5), math.max(0, math.min(1, fight.points - pip + 1))
        hud.bar(
            share,
            { anchor = "bottom", x = x, y = -66, width = PIP, height = 12, color = GOLD, background = FAINT }
        )
    end
    hud.text(
        ("Your turn. %s ends it."):format(input.key_name("end_turn") or "?"),
        { anchor = "bottom", y = -36, size = 18 }
    )
end

events.on("frame", function()
    local player = game.player
    local fight = player and player.shared.turns
    if not (player and fight and is_leader()) or player.shared.view and player.shared.view.shot then return end
    draw_order(fight, player.entity)
    hud.text("Round " .. fight.round, { anchor = "top", y = 118, size = 15, color = "#e0e0e0" })
    if fight.current and fight.current == player.entity then draw_points(fight) end
end)
