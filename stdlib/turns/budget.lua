-- One character's turn. What its controller writes to `intent` is held back, and let through as it is paid for.

local budget = {}

local ZERO, LEVEL = vector.create(0, 0, 0), vector.create(1, 0, 1)
local PAID, FREE = { "fire", "reload", "use", "jump" }, { "sprint", "crouch", "alt_fire" }
-- Seconds for which a press other than `fire` is held, and after any press until the next.
local PRESS, PAUSE = 0.1, 0.3
local CRUMB = 0.05

---@param entity Entity
---@return table
function budget.open(entity)
    local intent = entity.locked and entity.motor.intent or entity.intent
    local turn = { entity = entity, intent = intent, position = entity.position, age = 0, idle = 0, busy = 0 }
    turn.wanted, turn.allowed = { move = ZERO, crouch = entity.stance == "crouch" }, { move = ZERO }
    turn.allowed.crouch = turn.wanted.crouch
    table.clear(intent)
    setmetatable(intent, { __index = turn.allowed, __newindex = turn.wanted })
    return turn
end

---@param turn table
function budget.close(turn)
    setmetatable(turn.intent, nil)
    turn.intent.move = ZERO
end

---@param entity Entity
---@param points number
---@return boolean
function budget.spend(entity, points)
    if (entity.action_points or 0) + CRUMB < points then return false end
    entity.action_points = math.max(0, entity.action_points - points)
    return true
end

---Begins the first press that is wanted and can be paid for.
---@param turn table
---@param rules table
local function press(turn, rules)
    local entity = turn.entity
    for _, button in ipairs(PAID) do
        if turn.wanted[button] then
            local weapon = button == "fire" and type(entity.weapon) == "table" and data.get(entity.weapon.name) or {}
            if budget.spend(entity, weapon.action_points or rules[button .. "_cost"]) then
                turn.allowed[button], turn.pressed = true, button
                turn.busy = PAUSE + (button == "fire" and (weapon.attack_time or rules.attack_time) or PRESS)
                return
            end
        end
    end
end

---Returns whether the turn goes on.
---@param turn table
---@param rules table
---@param dt number
---@return boolean
function budget.update(turn, rules, dt)
    local entity, wanted, allowed = turn.entity, turn.wanted, turn.allowed
    local walked = vector.magnitude((entity.position - turn.position) * LEVEL)
    entity.action_points = math.max(0, entity.action_points - walked / rules.distance_per_point)
    turn.position, turn.age, turn.busy = entity.position, turn.age + dt, turn.busy - dt

    if turn.pressed and turn.busy <= PAUSE then
        allowed[turn.pressed], turn.pressed = false, nil
    end
    if turn.busy <= 0 then press(turn, rules) end
    for _, button in ipairs(FREE) do
        allowed[button] = wanted[button]
    end
    local has_points = entity.action_points > CRUMB
    allowed.move = has_points and wanted.move or ZERO

    turn.idle = (walked > 0.002 or turn.busy > 0) and 0 or turn.idle + dt
    if turn.busy > 0 then return true end
    local limit = entity.player and rules.player_time or rules.bot_time
    return has_points and (limit <= 0 or turn.age < limit) and (entity.player ~= nil or turn.idle < rules.bot_idle_time)
end

return budget
