-- The ready actions. Each runs ten times a second, and returns true when it is done, or false if it cannot be.
local interaction = require("@std/interaction")
local legs = require("./legs")
local space = require("./space")

---@type table<string, AiAction>
local actions = {}

local SECONDS_FOR_A_SWEEP = 8

---Goes `to` within `radius`, at a `pace`; with `until_seen`, only until its enemy is in sight within so many metres.
function actions.move(bot, mind, step)
    local goal, contact = space.locate(step.to), mind.contact
    if not goal then return false end
    if step.until_seen and contact and contact.is_visible then
        if space.distance(bot.position, contact.position) < step.until_seen then return true end
    end
    return legs.walk(bot, mind, goal, step.radius or 0.7, step.pace or "run")
end

---Stands for its `seconds`.
function actions.wait() return nil end

---Stands, and sweeps its gaze by `angle` to either side of `yaw`.
function actions.scan(bot, mind, step)
    step.yaw = step.yaw or bot.aim.y
    local phase = (game.time - mind.step_began) / (step.period or SECONDS_FOR_A_SWEEP) * 2 * math.pi
    mind.look = vector.create(0, step.yaw + math.sin(phase) * (step.angle or 1), 0)
    return nil
end

---Puts a clue that has led to nothing out of its mind.
function actions.dismiss(_, mind)
    if mind.clue and game.time - mind.clue.time > 3 then mind.clue = nil end
    return true
end

---Tops its weapon up.
function actions.reload(bot, _, step)
    if not step.has_begun and bot.reload then bot:reload() end
    step.has_begun = true
    return not (bot.weapon and bot.weapon.status == "reloading") or nil
end

---Uses the entity `to`, which must be at hand.
function actions.use(bot, _, step)
    if not step.to.alive then return false end
    return interaction.use(bot, step.to) ~= false
end

---Leaves a mounted gun, if it is at one.
function actions.dismount(bot)
    if bot.vehicle and bot.vehicle.is_mount then bot.vehicle:send("use", bot) end
    return true
end

---Lobs an `item` at the point `to`.
function actions.throw(bot, mind, step)
    if step.has_begun or game.time - mind.step_began < 0.4 then return nil end
    step.has_begun = true
    if not bot:use_item(step.item, step.to) then return false end
    return nil
end

return actions
