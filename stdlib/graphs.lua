-- Missions as node graphs in data sections. A running graph is an entity that holds only its nodes' states, by name.
-- Settings and links are read from the section at each use, so edits reach it.
local check = require("@std/graphs/check")
local common = require("@std/common")
local support = require("@std/missions/support")

---@class NodeKind
---@field inputs? table<string, fun(node: Node, value: any)> A link that names no input goes to `start`.
---@field outputs? string[]
---@field settings? table<string, string|string[]> Each one's type, or its allowed words. With `?` it may be left out.
---@field begin? fun(node: Node) Runs as the graph starts.

---@class Node
---@field graph Entity
---@field name string
---@field kind string
---@field state table The kind's own, for whatever it has to remember.
---@field value any What came with the last signal.
---@field package handle? Handle
local Node = {}
Node.__index = Node

local graphs = {}

local MOST_SIGNALS, SECONDS_BETWEEN_SWEEPS = 1000, 0.5

local added = common.table("graph_nodes")
-- Each mod has its own of these, so that the bare names in its graphs are its classes.
local built_in = table.clone(require("./graphs/flow"))
for name, kind in pairs(require("./graphs/actions")) do
    built_in[name] = kind
end

---@return table<string, NodeKind>
local function all_kinds()
    local kinds = table.clone(built_in)
    for name, kind in pairs(added) do
        kinds[name] = kind
    end
    return kinds
end

---@param graph Entity
---@param name string
---@return table?
local function definition(graph, name)
    local section = data.get(graph.graph)
    local found = section and section[name]
    return type(found) == "table" and found or nil
end

---@param node Node
---@return table?
local function current(node)
    local found = definition(node.graph, node.name)
    return found and found.kind == node.kind and found or nil
end

---Returns a node and its kind, unless an edit has removed or broken it.
---@param graph Entity
---@param name string
---@return Node?, NodeKind?
local function node_of(graph, name)
    local found = definition(graph, name)
    local kind = found and found.kind and (added[found.kind] or built_in[found.kind])
    if not (found and kind) then return nil, nil end
    local node = graph.nodes[name]
    if not node or node.kind ~= found.kind then
        if node then
            node:stop()
            node:release()
        end
        node = setmetatable({ graph = graph, name = name, kind = found.kind, state = {} }, Node)
        graph.nodes[name] = node
    end
    return node, kind
end

---Reports an error with its place, once. The rest of the graph goes on.
---@param node Node
---@param port string
---@param ok boolean
---@param message any
local function report(node, port, ok, message)
    if ok or node.state.last_error == message then return end
    node.state.last_error = message
    log.error(check.describe(node.graph.graph, node.name, port, tostring(message)))
end

---Delivers signals in the order in which they were fired, so that a loop cannot deepen the stack.
---@param graph Entity
local function deliver(graph)
    if graph.is_delivering then return end
    graph.is_delivering = true
    local queue, index = graph.queue, 1
    while graph.alive and queue[index] do
        local signal = queue[index]
        local node, kind = node_of(graph, signal.node)
        local input = kind and kind.inputs and kind.inputs[signal.input]
        if graph.counted_tick ~= game.tick then
            graph.counted_tick, graph.signals = game.tick, 0
        end
        index, graph.signals = index + 1, graph.signals + 1
        if node and graph.signals > MOST_SIGNALS then
            local cause = "over %d signals in one tick, so the rest are dropped; put a `delay` in the loop"
            report(node, signal.input, false, cause:format(MOST_SIGNALS))
            break
        elseif node and input then
            node.value = signal.value
            report(node, signal.input, pcall(input, node, signal.value))
        end
    end
    table.clear(queue)
    if graph.alive then graph.is_delivering = false end
end

---Returns a setting. `$value` stands for what came with the last signal, and `$NAME` for a variable of the graph.
---@param key string
---@return any
function Node:get(key)
    local found = current(self)
    local value = found and found[key]
    local variable = check.variable(value)
    if not variable then return value end
    if variable == "value" then
        value = self.value
    else
        value = self.graph.variables[variable]
    end
    local kind, is_optional = check.setting((added[self.kind] or built_in[self.kind]).settings[key])
    local wanted = value == nil and (not is_optional and "set" or nil) or value ~= nil and support.mismatch(value, kind)
    if wanted then error(("`%s` is `$%s`, which must be %s"):format(key, variable, wanted), 0) end
    return value
end

---Returns whether the section gives a setting, or links an output.
---@param key string
---@return boolean
function Node:has(key) return (current(self) or {})[key] ~= nil end

---Calls the function that the kind has left in `state.release`, once. The end of the node or its graph does so too.
function Node:release()
    local release = self.state.release
    self.state.release = nil
    if release then release() end
end

---Sends a signal along the links of an output.
---@param output string
---@param value? any
function Node:fire(output, value)
    local found = self.graph.alive and current(self)
    if not found then return end
    for _, link in ipairs(support.list(found[output])) do
        local name, input = check.split(link)
        table.insert(self.graph.queue, { node = name, input = input, value = value })
    end
    deliver(self.graph)
end

---Ends the task or the handler that the node holds.
function Node:stop()
    if self.handle then self.handle:cancel() end
    self.handle = nil
end

---Keeps a timer or a handler, in place of the last. It ends with the node.
---@param handle Handle
function Node:hold(handle)
    self:stop()
    self.handle = handle
end

---Starts a task, in place of the node's last. It ends with the node.
---@param callback function
function Node:run(callback)
    if not self.graph.alive then return end
    self:stop()
    local handle = self.graph:spawn_task(function() report(self, "start", pcall(callback)) end)
    self:hold(handle)
end

---Returns the mistakes in a graph, each with its file, line, node and port.
---@param section string
---@return string[]
function graphs.check(section) return check.section(section, all_kinds()) end

---@param graph Entity
local function begin(graph)
    graph.is_delivering = true -- all listen before any signal arrives
    for name in pairs(data.get(graph.graph) or {}) do
        local node, kind = node_of(graph, name)
        if node and kind and kind.begin then report(node, "start", pcall(kind.begin, node)) end
    end
    graph.is_delivering = false
    deliver(graph)
end

---Ends what nodes were doing that an edit has removed.
---@param graph Entity
local function sweep(graph)
    for name, node in pairs(graph.nodes) do
        if not current(node) then
            node:stop()
            node:release()
            graph.nodes[name] = nil
        end
    end
end

world.class("graph", {
    properties = { variables = {}, nodes = {}, queue = {} },
    can_switch_online = false,

    on_spawn = function(self)
        local mistakes = graphs.check(self.graph)
        if mistakes[1] then
            self:destroy()
            error(table.concat(mistakes, "\n"), 0)
        end
        self:every(SECONDS_BETWEEN_SWEEPS, sweep, self)
        -- By then the rest of the level has spawned, and the first player has joined.
        self:after(0, begin, self)
    end,

    on_destroy = function(self)
        for _, node in pairs(self.nodes) do
            node:stop()
            node:release()
        end
    end,

    ---Sends a signal to `node` or `node.input`.
    signal = function(self, link, value)
        local wrong = check.link(data.get(self.graph) or {}, all_kinds(), link)
        if wrong then error(("graph `%s`: %s"):format(self.graph, wrong), 2) end
        local name, input = check.split(link)
        table.insert(self.queue, { node = name, input = input, value = value })
        deliver(self)
    end,

    ---Waits until it has ended, and returns the `result` of its `stop` node, or `true`; or nothing, after `timeout`.
    wait = function(self, timeout)
        return support.wait_until(function() return not self.alive and (self.result or true) end, timeout)
    end,
})

---Starts a graph, from the next tick. A graph with mistakes is an error, which lists them.
---@param section string
---@param variables? table
---@return Entity
function graphs.start(section, variables)
    local mistakes = graphs.check(section)
    if mistakes[1] then error(table.concat(mistakes, "\n"), 0) end
    return world.spawn("graph", { graph = section, variables = table.clone(variables or {}) })
end

---Adds a kind of node for all mods' graphs, or replaces one. Call it from top-level code.
---@param name string
---@param kind NodeKind
function graphs.node(name, kind)
    check.kind(name, kind)
    added[name] = kind
end

-- So `tidelock check` finds mistakes, and an edit that makes one is reported at once.
events.on("mods_loaded", function()
    local mistakes = {}
    for _, section in ipairs(data.sections()) do
        local origin = data.origin(section)
        if origin and origin.mod == mod.id and check.is_graph(data.get(section) or {}) then
            local found = graphs.check(section)
            table.move(found, 1, #found, #mistakes + 1, mistakes)
        end
    end
    if mistakes[1] then error(table.concat(mistakes, "\n"), 0) end
end)

return graphs
