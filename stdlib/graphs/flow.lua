-- The kinds of nodes that steer signals.
local support = require("@std/missions/support")

local kinds = {}

---@param node Node
local function stop(node) node:stop() end

---@param node Node
local function reset(node) table.clear(node.state) end

kinds.start = { outputs = { "done" }, begin = function(node) node:fire("done") end }

kinds.stop = {
    settings = { result = "text?" },
    inputs = {
        start = function(node)
            node.graph.result = node:get("result")
            node.graph:destroy()
            events.emit("graph_ended", node.graph, node.graph.result)
        end,
    },
}

kinds.flow = {
    settings = { once = "boolean?" },
    outputs = { "done" },
    inputs = {
        start = function(node, value)
            if node.state.has_passed and node:get("once") then return end
            node.state.has_passed = true
            node:fire("done", value)
        end,
        reset = reset,
    },
}

kinds.delay = {
    settings = { seconds = "amount" },
    outputs = { "done" },
    inputs = {
        start = function(node, value)
            local began = game.time
            node:run(function()
                repeat
                    task.wait()
                until support.has_passed(began, node:get("seconds") or 0)
                node:fire("done", value)
            end)
        end,
        cancel = stop,
    },
}

---@param node Node
---@return boolean
local function is_open(node)
    if node.state.is_open == nil then return not node:get("closed") end
    return node.state.is_open
end

kinds.gate = {
    settings = { closed = "boolean?" },
    outputs = { "done", "blocked" },
    inputs = {
        start = function(node, value) node:fire(is_open(node) and "done" or "blocked", value) end,
        open = function(node) node.state.is_open = true end,
        close = function(node) node.state.is_open = false end,
        toggle = function(node) node.state.is_open = not is_open(node) end,
    },
}

---@param node Node
---@param step number
local function count(node, step)
    local before, goal = node.state.count or 0, node:get("count")
    node.state.count = before + step
    node:fire("changed", before + step)
    if goal and before + step >= goal and not node.state.is_done then
        node.state.is_done = true
        node:fire("done", before + step)
    end
end

kinds.counter = {
    settings = { count = "amount?" },
    outputs = { "changed", "done" },
    inputs = {
        start = function(node) count(node, 1) end,
        subtract = function(node) count(node, -1) end,
        reset = reset,
    },
}

local COMPARISONS = {
    ["=="] = function(a, b) return a == b end,
    ["~="] = function(a, b) return a ~= b end,
    ["<"] = function(a, b) return a < b end,
    ["<="] = function(a, b) return a <= b end,
    [">"] = function(a, b) return a > b end,
    [">="] = function(a, b) return a >= b end,
}

kinds.compare = {
    settings = { a = "any?", field = "text?", is = { "==", "~=", "<", "<=", ">", ">=" }, b = "any" },
    outputs = { "yes", "no" },
    inputs = {
        start = function(node, value)
            local a, field = node:get("a"), node:get("field")
            if not node:has("a") then a = value end
            if field then a = (support.entity(a) or error("`a` must be an entity, to have a `field`", 0))[field] end
            node:fire(COMPARISONS[node:get("is") or "=="](a, node:get("b")) and "yes" or "no", value)
        end,
    },
}

local CHOICES = { "a", "b", "c", "d", "e", "f" }

kinds.random = {
    settings = { weights = "table?" },
    outputs = CHOICES,
    inputs = {
        start = function(node, value)
            local weights, sum, chosen = node:get("weights") or {}, 0, nil
            for index, output in ipairs(CHOICES) do
                local weight = weights[index] or node:has(output) and 1 or 0
                if support.mismatch(weight, "amount") then error("`weights` must be numbers, 0 or more", 0) end
                sum = sum + weight
                if weight > 0 and math.random() * sum < weight then chosen = output end
            end
            if chosen then node:fire(chosen, value) end
        end,
    },
}

kinds.set = {
    settings = { variable = "text", to = "any?", add = "number?" },
    outputs = { "done" },
    inputs = {
        start = function(node, value)
            local variables, name, add = node.graph.variables, node:get("variable"), node:get("add")
            if node:has("to") then value = node:get("to") end
            if add then value = (variables[name] or 0) + add end
            variables[name] = value
            node:fire("done", value)
        end,
    },
}

kinds.event = {
    settings = { name = "text", once = "boolean?" },
    outputs = { "heard" },
    inputs = {
        start = function(node)
            node:hold(events.on(node:get("name"), function(first)
                if node:get("once") then node:stop() end
                node:fire("heard", first)
            end))
        end,
        cancel = stop,
    },
}

kinds.emit = {
    settings = { name = "text", with = "any?" },
    outputs = { "done" },
    inputs = {
        start = function(node, value)
            events.emit(node:get("name"), node:get("with"))
            node:fire("done", value)
        end,
    },
}

return kinds
