-- The board, the mouse and the HUD. Nothing here changes the game: it asks, with `net.send`.
local board = require("./board")
local cameras = require("@std/cameras")

local rules, shared, v = board.rules, mod.shared, vector.create
local size = v(rules.size[1], 0.2, rules.size[2])
local middle = v(size.x + 1, 0, size.z + 1) / 2
local director = cameras.director(cameras.top({ target = middle + v(0, 0, 1), length = math.max(size.x, size.z * 2) }))
local refusal, refused_until, pointed = "", 0, nil

input.action("td_click", { label = "Build or upgrade at the pointer", keys = "mouse_left" })
input.action("td_right_click", { label = "Sell at the pointer", keys = "mouse_right" })
net.on("td_refused", function(text)
    refusal, refused_until = text, game.time + 1.5
end)

local function use_mouse()
    local point = cameras.ground_point(input.pointer)
    local square = point and board.square(point)
    if not (point and square) or vector.magnitude(point - square) > 0.75 then return end
    local order = input.pressed("td_click") and "build" or input.pressed("td_right_click") and "sell"
    if order or square ~= pointed then net.send("td_point", square) end
    if order then net.send("td_order", order) end
    pointed = square
end

---@param me table The player's shared data.
local function show_controls(me)
    local kind, offer, tower = board.offer(me.cursor, me.chosen)
    local range, tint = kind.levels[tower and tower.level or 1].range, kind.model.color .. "30"
    draw.model({ shape = "cylinder", radius = range, height = 0.06, color = tint, glow = true }, me.cursor)
    draw.model({ size = v(1, 0.1, 1), color = board.is_road(me.cursor) and "#ff303090" or "#ffffff60" }, me.cursor)
    if game.time < refused_until then hud.text(refusal, { at = me.cursor, y = -44 }) end

    ui.window("", { anchor = "bottom", y = -8, width = 560 }, function()
        ui.row(function()
            for _, name in ipairs(rules.towers) do
                local ware = assert(data.get(name))
                local text = ("[%s] %s, %d"):format(input.key_name(name) or "", ware.title, ware.levels[1].cost)
                if ui.button(text, { selected = me.chosen == name }) then net.send("td_choose", name) end
            end
            local text = ("[%s] "):format(input.key_name("td_next") or "")
            if ui.button(text .. (shared.outcome and "Play again" or "Next wave")) then net.send("td_order", "next") end
        end)
        local deed = offer and (tower and "upgrade for " or "build for ") .. offer.cost or "no more upgrades"
        local keys = { input.key_name("td_build") or "", input.key_name("td_sell") or "" }
        ui.label(("Click or %s: %s.   Right click or %s: sell."):format(keys[1], deed, keys[2]))
    end)
end

events.on("frame", function(dt)
    if game.current_mode ~= mod.id .. ":defend" then return end
    director:update(dt)
    draw.model({ size = size, color = "#5c8848" }, middle - v(0, 0.1, 0))
    for index = 2, #rules.road do
        local from, to = assert(board.corner(index - 1)), assert(board.corner(index))
        draw.model({ size = vector.abs(to - from) + v(1, 0.04, 1), color = "#b8a078" }, (from + to) / 2)
    end
    for _, creep in ipairs(world.all("creep")) do
        hud.bar(creep.health / creep.max_health, { at = creep.position, y = -30, width = 28, height = 4 })
    end

    local status = ("Money %d     Lives %d     Wave %d of %d"):format(
        shared.money,
        shared.lives,
        shared.wave,
        #rules.waves
    )
    if shared.next_wave_at then status = status .. ", the next in " .. math.ceil(shared.next_wave_at - game.time) end
    hud.rect({ width = hud.width, height = 50, color = "#101820d0" })
    hud.text(status, { y = 10, x = 20, size = 26 })
    if shared.outcome then hud.text("You " .. shared.outcome .. "!", { anchor = "center", size = 80 }) end

    -- There is no player behind the main menu, and a spectator has no cursor.
    if not (game.player and game.player.shared.cursor) then return end
    use_mouse()
    show_controls(game.player.shared)
end)
