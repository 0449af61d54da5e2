-- Deciding and acting: the behaviour with the best score makes a plan, whose steps run one after another.
local common = require("@std/common")
local legs = require("./legs")
local memory = require("./memory")
local orders = require("./orders")
local traits = require("./traits")

---@class Behavior
---@field plan fun(bot: Bot, mind: Mind, order: Order?): Step[]? With no plan, it rests for a while.
---@field score? fun(bot: Bot, mind: Mind, is_running: boolean): number? Without one, it can only be ordered.
---@field cooldown? number Seconds for which it rests after each plan.
---@field is_outdated? fun(bot: Bot, mind: Mind): boolean Whether to plan again now.
---@field urgency? number Its score as an order.
---@field needs? "place"|"entity" What an order must give as `to`.
---@field accept? fun(bot: Bot, order: Order) Fills in an order as it begins.
---@field is_done? fun(bot: Bot, order: Order): boolean
---@field ends_with_plan? boolean Whether an order is done once its plan is.

---One action of a plan, and how the bot holds itself meanwhile.
---@class Step
---@field action string
---@field seconds? number The most that it lasts.
---@field face? Spot What it looks at, if not at an enemy.
---@field crouch? boolean
---@field hold_fire? boolean
---@field bark? string
---@field [string] any

---@alias AiAction fun(bot: Bot, mind: Mind, step: Step): boolean?

local brain = {
    ---@type table<string, Behavior>
    behaviors = common.table("ai_behaviors"),
    ---@type table<string, AiAction>
    actions = common.table("ai_actions"),
}

-- Orders come after fighting, unless they say otherwise.
local URGENCY = { stop = 0.55, moving = 0.9, never = 0.9 }
local SECONDS_AFTER_FAILURE = 2
local MOST_FAILURES = 2

---Drops the plan.
---@param bot Bot
---@param mind Mind
---@param rest? number Seconds before its behaviour may run again.
function brain.drop(bot, mind, rest)
    local name = mind.behavior
    local behavior = name and brain.behaviors[name]
    rest = math.max(rest or 0, behavior and behavior.cooldown or 0)
    if name and rest > 0 then mind.rests[mind.is_obeying and "order" or name] = game.time + rest end
    mind.plan, mind.step, mind.behavior, mind.is_obeying = nil, nil, nil, false
    legs.stop(bot, mind)
    bot.intent.crouch, bot.intent.use = false, false
end

---@param bot Bot
---@param mind Mind
local function fail(bot, mind)
    local order = mind.is_obeying and mind.order
    brain.drop(bot, mind, SECONDS_AFTER_FAILURE)
    if not order then return end
    order.failures = order.failures + 1
    local behavior = brain.behaviors[order.goal]
    if order.failures >= MOST_FAILURES and (behavior.is_done or behavior.ends_with_plan) then
        orders.finish(bot, "failed")
    end
end

---@param bot Bot
---@param mind Mind
---@param index integer
local function start_step(bot, mind, index)
    local step = mind.plan[index]
    if not step then
        local order = mind.is_obeying and not mind.is_stale and mind.order
        brain.drop(bot, mind)
        if order and brain.behaviors[order.goal].ends_with_plan then orders.finish(bot, "done") end
        return
    end
    if not brain.actions[step.action] then
        local name = mind.behavior
        fail(bot, mind)
        error(
            ("a plan of `%s` has the action `%s`, but there are only %s"):format(
                tostring(name),
                tostring(step.action),
                traits.names(brain.actions)
            ),
            0
        )
    end
    legs.stop(bot, mind)
    mind.step, mind.step_index, mind.step_began = step, index, game.time
    bot.intent.crouch = step.crouch == true or step.pace == "crouch"
    if step.bark then memory.bark(bot, step.bark) end
end

---Returns the best behaviour, and whether it is the order's.
---@param bot Bot
---@param mind Mind
---@return string?
---@return boolean
local function choose(bot, mind)
    local own, order, rests, now = traits.brain_of(bot), mind.order, mind.rests, game.time
    local best, best_score, is_order = nil, 0, false
    if order and now >= (rests.order or 0) then
        local fight = order.fight or "stop"
        best, is_order = order.goal, true
        best_score = fight == "stop" and brain.behaviors[order.goal].urgency or URGENCY[fight]
    end
    for _, name in ipairs(own.behaviors) do
        if now >= (rests[name] or 0) then
            local score = brain.behaviors[name].score(bot, mind, name == mind.behavior and not mind.is_obeying)
            score = score and score * (own.weights[name] or 1) or 0
            if score > best_score then
                best, best_score, is_order = name, score, false
            end
        end
    end
    return best, is_order
end

---@param bot Bot
---@param mind Mind
function brain.decide(bot, mind)
    if mind.order then orders.review(bot, mind.order) end
    if not bot.alive then return end
    if mind.is_stale then
        mind.is_stale, mind.rests.order = false, nil
        if mind.is_obeying then brain.drop(bot, mind) end
    end
    -- A behaviour that finds no plan gives way to the next best.
    for _ = 1, 3 do
        local name, is_order = choose(bot, mind)
        if not name then
            brain.drop(bot, mind)
            break
        end
        local behavior = brain.behaviors[name]
        local is_same = name == mind.behavior and is_order == mind.is_obeying
        if is_same and (is_order or not (behavior.is_outdated and behavior.is_outdated(bot, mind))) then return end
        brain.drop(bot, mind)
        local plan = behavior.plan(bot, mind, is_order and mind.order or nil)
        mind.behavior, mind.is_obeying, mind.plan = name, is_order, plan
        if plan then
            bot.activity = name
            if name ~= "cover" then mind.cover = nil end
            return start_step(bot, mind, 1)
        end
        fail(bot, mind)
    end
    bot.activity = "idle"
end

---Runs the present step.
---@param bot Bot
---@param mind Mind
function brain.act(bot, mind)
    local step = mind.step
    if not step then return end
    local action = brain.actions[step.action]
    local result = action and action(bot, mind, step)
    if not bot.alive or mind.step ~= step then return end
    if result == false or not action then
        fail(bot, mind)
    elseif result or (step.seconds and game.time - mind.step_began >= step.seconds) then
        start_step(bot, mind, mind.step_index + 1)
    end
end

return brain
