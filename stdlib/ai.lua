-- Bots: `require("@std/ai")` gives the calling mod the component `ai`, and the classes `squad`, `place` and
-- `cover_point`. A bot senses, decides, plans and acts, and acts only through its `intent` and `aim`, as a player does.
require("@std/character")
local brain = require("./ai/brain")
local common = require("@std/common")
local hands = require("./ai/hands")
local memory = require("./ai/memory")
local offline = require("./ai/offline")
local orders = require("./ai/orders")
local scanners = require("./ai/scanners")
local send_debug = require("./ai/debug")
local space = require("./ai/space")
local squads = require("./ai/squads")
local traits = require("./ai/traits")

---@class Bot: Entity
---@field personality string
---@field brain string
---@field route? Spot[]|false
---@field squad? string|Entity
---@field awareness number
---@field alertness "calm"|"suspicious"|"alert"
---@field activity string
---@field target? Entity
---@field mind Mind

---What a bot knows and is about. Behaviours may keep fields of their own in it.
---@class Mind
---@field contacts AiContact[]
---@field contact? AiContact The enemy that it is after.
---@field clue? Clue
---@field danger? { position: vector, radius: number, ends: number }
---@field order? Order
---@field post vector Where it goes back to.
---@field role? string
---@field hurt_at number
---@field trip? Trip
---@field cover? Cover
---@field [string] any

local ai = {
    wait = orders.wait,
    raise_alarm = squads.raise_alarm,
    squad = squads.find,
    bark = memory.bark,
    locate = space.locate,
}

local THINK_TICKS, ACT_TICKS = scanners.TICKS, 6
local FIRE_RADIUS, SECONDS_FROM_FIRE = 3, 2

local switches = common.table("ai")

---Adds a behaviour that brains can list and orders can name, or replaces one. Call it from top-level code.
---@param name string
---@param behavior Behavior
function ai.behavior(name, behavior)
    if type(name) ~= "string" or type(behavior) ~= "table" or type(behavior.plan) ~= "function" then
        error("`ai.behavior` takes a name, and a table with the function `plan`", 2)
    end
    brain.behaviors[name] = behavior
end

---Adds an action that plans can hold, or replaces one. Call it from top-level code.
---@param name string
---@param action AiAction
function ai.action(name, action)
    if type(name) ~= "string" or type(action) ~= "function" then error("`ai.action` takes a name and a function", 2) end
    brain.actions[name] = action
end

---@param bot Bot
local function start_afresh(bot)
    local never = memory.NEVER
    bot.mind = {
        offset = bot.id,
        contacts = {},
        bodies = {},
        barks = {},
        rests = {},
        post = bot.position,
        post_yaw = bot.rotation.y,
        route_index = 1,
        route_tries = 0,
        peeks = 0,
        settled = 0,
        turn_speed = 1,
        burst_ends = never,
        next_burst = never,
        hurt_at = never,
        fled_at = never,
        wary_until = never,
        deaf_until = never,
    }
    bot.awareness, bot.alertness, bot.activity, bot.target = 0, "calm", "idle", nil
    if bot.squad then squads.join(bot) end
end

---Forgets the fight at hand, but not the order.
---@param bot Bot
local function stand_down(bot)
    local mind = bot.mind
    brain.drop(bot, mind)
    bot:halt()
    table.clear(mind.contacts)
    mind.contact, mind.clue, mind.look, mind.view, mind.cover, mind.neighbour = nil, nil, nil, nil, nil, nil
    bot.awareness, bot.alertness, bot.activity, bot.target = 0, "calm", "idle", nil
    bot:set_fight_reason("alert", false)
end

---@param bot Bot
---@param key string
---@param known table
local function check_name(bot, key, known)
    if known[bot[key]] then return end
    local text = "the `%s` of a %s is `%s`, but there is no section [%s_%s]; there are %s"
    log.error(text:format(key, bot.class, tostring(bot[key]), key, tostring(bot[key]), traits.names(known)))
end

---@param bot Bot
local function check_fields(bot)
    check_name(bot, "personality", traits.personalities)
    check_name(bot, "brain", traits.brains)
    if bot.route and type(bot.route) ~= "table" then
        log.error("the `route` of a " .. bot.class .. " must be a list of places")
        bot.route = false
    end
end

---@param self Bot
---@param mind Mind
---@param phase integer
---@param dt number
local function think(self, mind, phase, dt)
    if self.dead or self.player or switches.is_off then
        if mind.plan or mind.look then stand_down(self) end
        return
    end
    if mind.needs_ground then
        if self.parent or offline.land(self) then mind.needs_ground = nil end
        return
    end
    -- Barks and orders call other scripts, which may destroy it.
    if phase % THINK_TICKS == 0 then
        if self.squad ~= mind.joined then squads.join(self) end
        memory.update(self, mind, THINK_TICKS * dt)
        if self.alive then brain.decide(self, mind) end
    end
    if phase % ACT_TICKS == 0 and self.alive then
        brain.act(self, mind)
        if self.alive then hands.update(self, mind, ACT_TICKS * dt) end
    end
end

---@param self Bot
---@param dt number
local function update(self, dt)
    local mind = self.mind
    if mind.look then hands.turn(self, mind, dt) end
    local phase = game.tick + mind.offset
    if phase % ACT_TICKS == 0 or phase % THINK_TICKS == 0 then think(self, mind, phase, dt) end
end

world.component("ai", {
    properties = {
        personality = "soldier",
        brain = "soldier",
        route_pause = 2,
        grenade = "std_grenade",
        strength = 1,
        awareness = 0,
        alertness = "calm",
        activity = "idle",
    },
    replicate = { "awareness", "alertness", "activity", "target" },
    order = function(self, wish)
        local order = orders.give(self, wish)
        return order
    end,
    current_order = function(self) return self.mind.order end,
    ---@param self Bot
    on_spawn = function(self)
        start_afresh(self)
        check_fields(self)
    end,
    on_update = update,
    on_perceive = function(self, stimulus)
        if type(stimulus) ~= "table" then error("`perceive` takes a table, such as { source = intruder }", 0) end
        if not self.dead then memory.perceive(self, stimulus) end
    end,
    on_hurt = function(self, hit)
        local mind = self.mind
        if self.dead or not self.online then return end
        if hit.kind == "fire" then
            local position = hit.point or self.position
            self:send(
                "perceive",
                { kind = "danger", position = position, radius = FIRE_RADIUS, seconds = SECONDS_FROM_FIRE }
            )
        elseif hit.attacker then
            mind.hurt_at, mind.settled = game.time, mind.settled * 0.85
            self:send("perceive", { kind = "hurt", source = hit.attacker })
        end
    end,
    on_die = function(self)
        stand_down(self)
        orders.replace(self, "failed")
    end,
    on_revive = start_afresh,
    ---@param self Bot
    on_destroy = function(self) orders.replace(self, "failed") end,
    on_offline = stand_down,
    on_offline_update = offline.advance,
})

world.class("cover_point", { tags = { "cover" } })

if common.is_first("ai") then
    for name, action in pairs(require("./ai/actions")) do
        ai.action(name, action)
    end
    for _, set in ipairs({ require("./ai/goals"), (require("./ai/tactics")) }) do
        for name, behavior in pairs(set) do
            ai.behavior(name, behavior)
        end
    end
    local is_debugging = console.var("ai_debug", false, "Shows the nearest bots' cones, targets, paths and plans.")

    events.on("mods_loaded", function() traits.load(brain.behaviors) end)
    events.on("noise", scanners.hear)
    events.on("danger", scanners.warn)
    events.on("tick", function()
        switches.is_off = console.get("no_ai")
        if not switches.is_off then scanners.look() end
        if is_debugging.value and game.tick % ACT_TICKS == 0 then send_debug() end
    end)
end

return ai
