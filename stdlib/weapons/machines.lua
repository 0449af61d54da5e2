-- Combos, the guard and the bow. A clip's notifies drive them; where there is no clip, or no notify, timeouts do.
-- A weapon's machine gets `fire` and `cease`, `alt_fire` and `alt_cease`, and the notifies of its arms.

local figure = require("./figure")
local handling = require("./handling")
local machine = require("@std/machine")

local MELEE_CLIPS = 3
-- Shares of a blow's time, where no clip gives them.
local STRIKE_AT, COMBO_AT = 0.4, 0.6
local LAST_BLOW_TIME = 1.4
local WEAKEST_SHOT = 0.35
local RELEASE_TIME = 0.4

---Returns a timeout that ends at a share of the move's time, or if a clip is playing at the end of that.
---@param from number
---@param to number
---@return function
local function share(from, to)
    return function(_, m) return m.seconds * (m.has_clip and 1 - from or to - from) end
end

local function is_held(e) return e.weapon.is_firing end
local function is_held_by_bot(e) return e.weapon.is_firing and not e.player end
local function is_open(_, m) return not m:is_in("blocking") end

local function swing(e, m)
    local def = e:weapon_def()
    m.step, m.is_queued = (m.step or 0) % math.max(1, #def.combo) + 1, false
    m.seconds = (m.step > 1 and m.step == #def.combo and LAST_BLOW_TIME or 1) / def.rate
    m.has_clip = figure.act(e, "melee_" .. (m.step - 1) % MELEE_CLIPS + 1, m.seconds)
end

local function land_blow(e, m) handling.discharge(e, e:weapon_def().combo[m.step]) end
local function queue(_, m) m.is_queued = true end

local function goes_on(e, m)
    return (m.is_queued or is_held(e)) and m.step < #e:weapon_def().combo and e.weapon.status == "ready"
end

local FIRST_BLOW = { to = "swinging", guard = is_open, action = swing }
local NEXT_BLOW = { to = "swinging", guard = goes_on, action = swing }
local STRIKE = { to = "following", action = land_blow }

machine.define("std_melee", {
    tracks = {
        attack = {
            initial = "idle",
            states = {
                idle = {
                    enter = function(e, m)
                        m.step = 0
                        if is_held(e) then m:send("fire") end
                    end,
                    on = { fire = FIRST_BLOW },
                },
                swinging = {
                    timeout = share(0, STRIKE_AT),
                    on = { fire = { action = queue }, strike = STRIKE, timeout = STRIKE },
                },
                following = {
                    timeout = share(STRIKE_AT, COMBO_AT),
                    on = {
                        fire = { action = queue },
                        combo = { NEXT_BLOW, "recovering" },
                        timeout = { NEXT_BLOW, "recovering" },
                    },
                },
                recovering = {
                    timeout = share(COMBO_AT, 1),
                    on = { fire = NEXT_BLOW, clip_end = "idle", timeout = "idle" },
                },
            },
        },
        guard = {
            initial = "open",
            states = {
                open = { on = { alt_fire = "blocking" } },
                blocking = {
                    enter = function(e) e.weapon.is_blocking = true end,
                    exit = function(e, m)
                        e.weapon.is_blocking = nil
                        if is_held(e) then m:send("fire") end
                    end,
                    on = { alt_cease = "open" },
                },
            },
        },
    },
})

local function pull(e, m)
    m.seconds, m.began = e:weapon_def().pull_time, game.time
    m.has_clip = figure.act(e, "bow_draw", m.seconds)
end

local function pulled(_, m) return math.min(1, (game.time - m.began) / m.seconds) end

local function let_go(e, m)
    m.power = m:is_in("drawn") and 1 or pulled(e, m)
    m.has_clip = figure.act(e, "bow_release", RELEASE_TIME)
end

local LET_GO = { to = "loosing", action = let_go }
local SHOOT = { to = "resting", action = function(e, m) handling.discharge(e, m.power) end }

machine.define("std_bow", {
    initial = "idle",
    states = {
        idle = {
            enter = function(e, m)
                if is_held(e) then m:send("fire") end
            end,
            on = { fire = { to = "drawing", action = pull } },
        },
        drawing = {
            timeout = function(_, m) return m.seconds end,
            on = {
                drawn = "drawn",
                timeout = "drawn",
                cease = {
                    { to = "loosing", guard = function(e, m) return pulled(e, m) >= WEAKEST_SHOT end, action = let_go },
                    { to = "idle", action = figure.rest },
                },
            },
        },
        drawn = {
            timeout = 0.1,
            on = { cease = LET_GO, timeout = { to = "loosing", guard = is_held_by_bot, action = let_go } },
        },
        loosing = {
            timeout = function(_, m) return m.has_clip and RELEASE_TIME or 0 end,
            on = { release = SHOOT, timeout = SHOOT },
        },
        resting = {
            timeout = function(e, m) return math.max(0, 1 / e:weapon_def().rate - m.seconds) end,
            on = { timeout = "idle" },
        },
    },
})
