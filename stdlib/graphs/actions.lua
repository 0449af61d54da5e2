-- The kinds of nodes that act on the world and the players.
local cutscenes = require("@std/cutscenes")
local objectives = require("@std/objectives")
local sequences = require("@std/sequences")
local support = require("@std/missions/support")
local triggers = require("@std/triggers")

local kinds = {}

local MOST_SPAWNED, TRIGGER_INTERVAL = 100, 0.1

---@param node Node
local function stop(node) node:stop() end

---@param node Node
---@param ... string
---@return table
local function pick(node, ...)
    local options = {}
    for _, key in ipairs({ ... }) do
        options[key] = node:get(key)
    end
    return options
end

---Calls `visit` for each entity of `who` that is still in the world.
---@param node Node
---@param visit fun(entity: Entity)
local function each(node, visit)
    for _, entity in ipairs(support.entities(node:get("who"))) do
        if entity.alive then visit(entity) end
    end
end

---Makes a kind that acts at once, and passes the signal on.
---@param settings table
---@param act fun(node: Node)
---@return NodeKind
local function instant(settings, act)
    local function start(node, value)
        act(node)
        node:fire("done", value)
    end
    return { settings = settings, outputs = { "done" }, inputs = { start = start } }
end

---Makes a kind that acts in a task, and then passes the signal on; through the output that `act` returns, if any.
---@param settings table
---@param act fun(node: Node): string?
---@param other_output? string
---@return NodeKind
local function lasting(settings, act, other_output)
    local function start(node, value)
        node:run(function() node:fire(act(node) or "done", value) end)
    end
    return { settings = settings, outputs = { "done", other_output }, inputs = { start = start, cancel = stop } }
end

---@param node Node
---@return Entity[]
local function spawn(node)
    local center, radius, count = support.locate(node:get("at")), node:get("radius") or 0, node:get("count") or 1
    if count > MOST_SPAWNED then error("`count` can be at most " .. MOST_SPAWNED, 0) end
    local made = {}
    for index = 1, count do
        local fields, angle = table.clone(node:get("fields") or {}), index / count * 2 * math.pi
        fields.position = center + vector.create(math.cos(angle), 0, math.sin(angle)) * radius
        fields.rotation = support.position(fields.rotation)
        made[index] = world.spawn(node:get("what"), fields)
    end
    return made
end

kinds.spawn = {
    settings = { what = "text", at = "place", count = "amount?", radius = "amount?", fields = "table?", as = "text?" },
    outputs = { "each", "done", "defeated" },
    inputs = {
        start = function(node)
            local made, variable = spawn(node), node:get("as")
            if variable then node.graph.variables[variable] = #made == 1 and made[1] or made end
            local standing = {}
            for _, entity in ipairs(node.state.standing or {}) do
                if support.is_standing(entity) then table.insert(standing, entity) end
            end
            node.state.standing = table.move(made, 1, #made, #standing + 1, standing)
            for _, entity in ipairs(made) do
                node:fire("each", entity)
            end
            node:fire("done", #made == 1 and made[1] or made)
            node:run(function()
                sequences.wait_defeated(standing)
                node:fire("defeated")
            end)
        end,
    },
}

---`at` is a place with a volume around it; or, with no `radius` or `size`, a trigger of the level.
---@param node Node
---@return Entity[]
local function occupants(node)
    local at, volume = node:get("at"), pick(node, "radius", "size", "who", "only_team", "only_tag", "only_name")
    if volume.radius or volume.size then
        node.state.center = support.position(at) or node.state.center or support.locate(at)
        return triggers.within(node.state.center, volume)
    end
    local trigger = support.entity(at)
    if trigger and trigger.is_trigger then return trigger.inside end
    error("it needs a `radius`, a `size`, or the name of a trigger as `at`", 0)
end

---@param node Node
local function watch(node)
    local inside = {}
    while true do
        task.wait(TRIGGER_INTERVAL)
        if not node:has("at") then return end
        local before = inside
        inside = occupants(node)
        for _, entity in ipairs(before) do
            if not table.find(inside, entity) then node:fire("left", entity) end
        end
        for _, entity in ipairs(inside) do
            if node:get("once") then return node:fire("entered", entity) end
            if not table.find(before, entity) then node:fire("entered", entity) end
        end
        if before[1] and not inside[1] then node:fire("emptied") end
    end
end

kinds.trigger = {
    settings = {
        at = "place",
        radius = "amount?",
        size = "point?",
        who = { "players", "characters", "any" },
        only_team = "text?",
        only_tag = "text?",
        only_name = "text?",
        once = "boolean?",
    },
    outputs = { "entered", "left", "emptied" },
    inputs = {
        start = function(node)
            node:run(function() watch(node) end)
        end,
        cancel = stop,
    },
}

kinds.defeated = lasting({ who = "entities" }, function(node) sequences.wait_defeated(node:get("who")) end)

kinds.send = instant({ who = "entities", message = "text", with = "any?" }, function(node)
    each(node, function(entity) entity:send(node:get("message"), node:get("with")) end)
end)

kinds.destroy = instant({ who = "entities" }, function(node)
    each(node, function(entity) entity:destroy() end)
end)

kinds.sound = lasting(
    { file = "text", at = "place?", volume = "amount?", range = "amount?", loop = "boolean?" },
    function(node)
        local options, at = pick(node, "volume", "range", "loop"), node:get("at")
        options.entity = support.entity(at)
        options.position = at and not options.entity and support.locate(at) or nil
        node:release()
        local playing = sound.play(node:get("file"), options)
        node.state.release = function() playing:stop(0.2) end
        support.wait_until(function() return not playing:is_playing() end)
    end
)
kinds.sound.inputs.cancel = function(node)
    node:stop()
    node:release()
end

kinds.animation = lasting(
    { who = "entities", clip = "text", layer = "text?", speed = "amount?", loop = "boolean?" },
    function(node)
        local clip, options, longest = node:get("clip"), pick(node, "layer", "speed", "loop"), 0
        each(node, function(entity)
            entity:play(clip, options)
            longest = math.max(longest, entity:clip_length(clip))
        end)
        if not options.loop then task.wait(longest / math.max(options.speed or 1, 0.01)) end
    end
)

local ORDER = {
    who = "entities",
    goal = "text",
    to = "place?",
    route = "places?",
    radius = "amount?",
    pace = "text?",
    fight = "text?",
    seconds = "amount?",
}

kinds.order = lasting(ORDER, function(node)
    local orders = {}
    each(node, function(entity)
        if not entity.order then
            error(("`%s` takes no orders; it needs the component `ai`"):format(entity.class), 0)
        end
        local wish = pick(node, "goal", "to", "route", "radius", "pace", "fight", "seconds")
        wish.to = support.entity(wish.to) or wish.to and support.locate(wish.to)
        if not entity.dead then orders[#orders + 1] = entity:order(wish) end
    end)
    local output = "failed"
    for _, order in ipairs(orders) do
        if support.wait_until(function() return order.result end) == "done" then output = "done" end
    end
    return output
end, "failed")

kinds.perceive = instant(
    { who = "entities", sense = { "sight", "sound", "hurt", "body", "danger" }, at = "place", strength = "amount?" },
    function(node)
        local at, sense, strength = node:get("at"), node:get("sense") or "sound", node:get("strength")
        each(node, function(entity)
            local source, position = support.entity(at), support.locate(at)
            entity:send("perceive", { kind = sense, source = source, position = position, strength = strength })
        end)
    end
)

local OBJECTIVE = {
    text = "text",
    at = "places?",
    count = "amount?",
    optional = "boolean?",
    seconds = "amount?",
    survive = "boolean?",
    reach = "amount?",
    defeat = "entities?",
    protect = "entities?",
    team = "text?",
}

---Makes an input that calls a method of the node's objective.
---@param method string
---@return fun(node: Node)
local function tell(method)
    return function(node)
        local objective = node.state.objective
        if objective then objective[method](objective) end
    end
end

kinds.objective = {
    settings = OBJECTIVE,
    outputs = { "done", "failed" },
    inputs = {
        start = function(node)
            local options = {}
            for key in pairs(OBJECTIVE) do
                options[key] = node:get(key)
            end
            local objective = objectives.add(("%s.%d.%s"):format(node.graph.graph, node.graph.id, node.name), options)
            node.state.objective = objective
            node.state.release = function()
                if objective.status == "active" then objective:remove() end
            end
            node:run(function()
                node:fire(support.wait_until(function()
                    objective.text = node:get("text") or objective.text -- edits show at once
                    return objective.status ~= "active" and objective.status
                end))
            end)
        end,
        advance = tell("advance"),
        complete = tell("complete"),
        fail = tell("fail"),
        cancel = tell("remove"),
    },
}

kinds.notice = instant({ text = "text" }, function(node) sequences.notice(node:get("text")) end)

kinds.banner = instant(
    { title = "text", subtitle = "text?", seconds = "amount?" },
    function(node) sequences.banner(node:get("title"), pick(node, "subtitle", "seconds")) end
)

kinds.say = lasting(
    { speaker = "any?", text = "text", seconds = "amount?", sound = "text?" },
    function(node) sequences.say(node:get("speaker"), node:get("text"), pick(node, "seconds", "sound")) end
)

local STEPS = { "shot", "say", "banner", "wait", "fade_in", "fade_out", "move", "animate", "sound" }

kinds.cutscene = lasting({ steps = "table", skippable = "boolean?" }, function(node)
    local steps = node:get("steps")
    for index, step in ipairs(steps) do
        local wanted = support.mismatch(type(step) == "table" and step[1], STEPS)
        if wanted then error(("step %d must be a list that starts with %s"):format(index, wanted), 0) end
    end
    cutscenes.play(function(scene)
        for _, step in ipairs(steps) do
            scene[step[1]](scene, table.unpack(step, 2))
        end
    end, pick(node, "skippable"))
end)

return kinds
