-- Orders: the goals that scripts give to bots and squads.
local common = require("@std/common")
local space = require("./space")
local traits = require("./traits")

---@class Order
---@field goal string The name of a behaviour.
---@field to? any A spot; an entity, for a goal that needs one.
---@field radius? number
---@field pace? Pace
---@field fight? "stop"|"moving"|"never"
---@field facing? Spot
---@field route? Spot[]
---@field leash? number
---@field seconds? number
---@field queue? boolean
---@field keeps_post? boolean Whether it goes back to its old post afterwards.
---@field result? "done"|"failed"|"cancelled"
---@field ends? number
---@field failures? integer
---@field [string] any

local orders = {}

local PACES = { walk = true, run = true, sprint = true, crouch = true }
local FIGHTS = { stop = true, moving = true, never = true }
local MOST_QUEUED = 64

---@type table<string, Behavior>
local behaviors = common.table("ai_behaviors")

---Returns what is wrong with an order, if anything is.
---@param wish any
---@return string?
function orders.mistake(wish)
    if type(wish) ~= "table" then return 'an order must be a table, such as { goal = "go_to", to = place }' end
    local behavior = behaviors[wish.goal]
    if not behavior then return "an order's `goal` must be one of " .. traits.names(behaviors) end
    if (wish.to ~= nil or behavior.needs) and not space.locate(wish.to) then
        return "an order's `to` must be a vector, a living entity or the name of one, not " .. tostring(wish.to)
    end
    if behavior.needs == "entity" and type(wish.to) ~= "string" and (type(wish.to) == "vector" or not wish.to.id) then
        return "the goal `" .. wish.goal .. "` needs an entity, or its name, as `to`"
    end
    if wish.pace and not PACES[wish.pace] then return "an order's `pace` must be one of " .. traits.names(PACES) end
    if wish.fight and not FIGHTS[wish.fight] then
        return "an order's `fight` must be one of " .. traits.names(FIGHTS)
    end
    if wish.route and type(wish.route) ~= "table" then return "an order's `route` must be a list of places" end
    for _, key in ipairs({ "radius", "seconds", "leash" }) do
        local value = wish[key]
        if value ~= nil and not (type(value) == "number" and value >= 0 and value < 1e7) then
            return "an order's `" .. key .. "` must be a number, 0 or more"
        end
    end
    return nil
end

---@param order Order
---@param wish Order
---@return boolean
function orders.is_same(order, wish)
    local old = order.wish
    for key, value in pairs(wish) do
        if old[key] ~= value then return false end
    end
    for key in pairs(old) do
        if wish[key] == nil then return false end
    end
    return true
end

---@param wish Order
---@return Order
function orders.copy(wish)
    local order = table.clone(wish)
    order.wish = table.clone(wish)
    local behavior = behaviors[order.goal]
    if behavior.needs == "entity" and type(wish.to) == "string" then order.to = world.find(wish.to) end
    return order
end

---Records how an order ended, and tells whoever listens.
---@param owner Entity
---@param order Order
---@param result "done"|"failed"|"cancelled"
function orders.announce(owner, order, result)
    order.result = result
    if owner.alive then owner:send("order_end", order, result) end
    events.emit("order_ended", owner, order, result)
end

---@param bot Bot
---@param order? Order
local function begin(bot, order)
    local mind = bot.mind
    mind.order, mind.is_stale = order, true
    if not order then return end
    order.ends, order.failures = order.seconds and game.time + order.seconds, 0
    local behavior = behaviors[order.goal]
    if behavior and behavior.accept then behavior.accept(bot, order) end
end

---Ends the present order, and starts the next.
---@param bot Bot
---@param result "done"|"failed"|"cancelled"
function orders.finish(bot, result)
    local mind = bot.mind
    local order = mind.order
    if not order then return end
    -- It stays where the order has left it.
    if not order.keeps_post then
        mind.post, mind.post_yaw = bot.position, bot.aim.y
    end
    begin(bot, mind.queue and table.remove(mind.queue, 1))
    orders.announce(bot, order, result)
end

---Ends all of a bot's orders, and gives it another if there is one.
---@param bot Bot
---@param result "failed"|"cancelled"
---@param order? Order
function orders.replace(bot, result, order)
    local mind = bot.mind
    local old, queue = mind.order, mind.queue or {}
    if old and not old.keeps_post then
        mind.post, mind.post_yaw = bot.position, bot.aim.y
    end
    mind.queue = nil
    begin(bot, order)
    if old then orders.announce(bot, old, result) end
    for _, waiting in ipairs(queue) do
        orders.announce(bot, waiting, result)
    end
end

---@param bot Bot
---@param wish? Order
---@return Order?
function orders.give(bot, wish)
    if wish == nil then return orders.replace(bot, "cancelled") end
    local mind, problem = bot.mind, orders.mistake(wish)
    if problem then error(problem, 3) end
    if mind.order and not wish.queue and orders.is_same(mind.order, wish) then return mind.order end
    local order = orders.copy(wish)
    if bot.dead then
        order.result = "failed"
    elseif wish.queue and mind.order then
        mind.queue = mind.queue or {}
        if #mind.queue >= MOST_QUEUED then error("a bot can queue at most " .. MOST_QUEUED .. " orders", 3) end
        table.insert(mind.queue, order)
    else
        orders.replace(bot, "cancelled", order)
    end
    return order
end

---Ends the order if its time is up, its place is gone or its goal is met.
---@param bot Bot
---@param order Order
function orders.review(bot, order)
    local behavior = behaviors[order.goal]
    if behavior and behavior.is_done and behavior.is_done(bot, order) then
        orders.finish(bot, "done")
    elseif not behavior or (order.to and not space.locate(order.to)) then
        orders.finish(bot, "failed")
    elseif order.ends and game.time >= order.ends then
        orders.finish(bot, (behavior.is_done or behavior.ends_with_plan) and "failed" or "done")
    end
end

---In a task, waits for an order to end. Returns how, or `nil` after `timeout` seconds.
---@param order Order
---@param timeout? number
---@return "done"|"failed"|"cancelled"|nil
function orders.wait(order, timeout)
    if type(order) ~= "table" or not order.wish then error("`ai.wait` takes what `order` returned", 2) end
    local deadline = game.time + (timeout or math.huge)
    while not order.result and game.time < deadline do
        task.wait(0.1)
    end
    return order.result
end

return orders
