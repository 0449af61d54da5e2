-- Finds the mistakes in graphs and in kinds of nodes, and says where they are.
local support = require("@std/missions/support")

local check = {}

local MOST_NODES, MOST_LINKS, MOST_MISTAKES = 2000, 64, 20

---Returns the node and the input that a link names.
---@param link any
---@return string, string
function check.split(link)
    local node, input = tostring(link):match("^(.-)%.(.*)$")
    return node or tostring(link), input or "start"
end

---Returns the name in a setting such as `$guards`.
---@param value any
---@return string?
function check.variable(value) return type(value) == "string" and value:match("^%$([%a_][%w_]*)$") or nil end

---Returns a setting's type, and whether it may be left out. One with a list of words always may.
---@param declared string|string[]
---@return string|string[], boolean
function check.setting(declared)
    if type(declared) ~= "string" then return declared, true end
    return (declared:gsub("%?$", "")), declared:sub(-1) == "?"
end

---@param section string
---@param node string
---@param port? string
---@param cause string
---@return string
function check.describe(section, node, port, cause)
    local origin = port and data.origin(section, node .. "." .. port)
        or data.origin(section, node .. ".kind")
        or data.origin(section, node)
    local place = origin and ("%s:%d: "):format(origin.file, origin.line) or ""
    return ("%sgraph `%s`, node `%s`%s: %s"):format(place, section, node, port and ", `" .. port .. "`" or "", cause)
end

---@param nodes table
---@return boolean
function check.is_graph(nodes)
    for _, node in pairs(nodes) do
        if type(node) == "table" and node.kind == "start" then return true end
    end
    return false
end

---Returns what is wrong with a link, if anything is.
---@param nodes table
---@param kinds table<string, NodeKind>
---@param link any
---@return string?
function check.link(nodes, kinds, link)
    if type(link) ~= "string" then return 'a link is text, such as "node" or "node.input"' end
    local name, input = check.split(link)
    if type(nodes[name]) ~= "table" then return ("there is no node `%s`"):format(name) end
    local kind = kinds[nodes[name].kind]
    if not kind or kind.inputs and kind.inputs[input] then return nil end
    return ("node `%s` has no input `%s`; it has %s"):format(name, input, support.keys(kind.inputs or {}))
end

---@param nodes table
---@param kinds table<string, NodeKind>
---@param node table
---@param note fun(port: string?, cause: string?)
local function check_node(nodes, kinds, node, note)
    local kind = kinds[node.kind]
    if not kind then
        local cause = node.kind and ("there is no kind `%s`"):format(tostring(node.kind)) or "it needs one"
        return note("kind", cause .. "; there are " .. support.keys(kinds))
    end
    local settings, outputs = kind.settings or {}, kind.outputs or {}
    for key, value in pairs(node) do
        if table.find(outputs, key) then
            local links = support.list(value)
            if #links > MOST_LINKS then note(key, "an output can have " .. MOST_LINKS .. " links") end
            if #links == 0 and next(links) then note(key, check.link(nodes, kinds, value)) end
            for _, link in ipairs(links) do
                note(key, check.link(nodes, kinds, link))
            end
        elseif settings[key] then
            local wanted = not check.variable(value) and support.mismatch(value, (check.setting(settings[key])))
            if wanted then note(key, "it must be " .. wanted) end
        elseif key ~= "kind" then
            local ports = #outputs > 0 and table.concat(outputs, ", ") or "none"
            local cause = "`%s` has no such output or setting; its outputs are %s, and its settings %s"
            note(tostring(key), cause:format(node.kind, ports, support.keys(settings)))
        end
    end
    for key, declared in pairs(settings) do
        if node[key] == nil and not select(2, check.setting(declared)) then note(key, "this setting is missing") end
    end
end

---@param section any
---@param kinds table<string, NodeKind>
---@return string[]
function check.section(section, kinds)
    local nodes = type(section) == "string" and data.get(section)
    if not nodes then return { ("there is no data section `%s` to run as a graph"):format(tostring(section)) } end
    local mistakes, count = {}, 0
    for name, node in pairs(nodes) do
        local function note(port, cause)
            if not cause or #mistakes > MOST_MISTAKES then return end
            local is_last = #mistakes == MOST_MISTAKES
            table.insert(mistakes, is_last and "and more" or check.describe(section, name, port, cause))
        end
        count = count + 1
        if count > MOST_NODES then
            note(nil, "a graph can have " .. MOST_NODES .. " nodes; split it")
            break
        elseif type(node) == "table" then
            check_node(nodes, kinds, node, note)
        elseif name ~= "extends" then
            note(nil, "a node is a table with a `kind`")
        end
    end
    return mistakes
end

---Raises an error for a kind that is badly declared.
---@param name any
---@param kind any
function check.kind(name, kind)
    if type(name) ~= "string" then error("a kind of node needs a name", 3) end
    local what = "the kind of node `" .. name .. "`"
    support.check(what, kind, { inputs = "table", outputs = "table", settings = "table", begin = "any" })
    for input, callback in pairs(kind.inputs or {}) do
        if type(callback) ~= "function" then error(("input `%s` of %s must be a function"):format(input, what), 3) end
    end
    for key, declared in pairs(kind.settings or {}) do
        if key == "kind" or table.find(kind.outputs or {}, key) then
            error(("%s cannot have a setting `%s`: that name is taken"):format(what, key), 3)
        elseif type(declared) ~= "table" and not support.TYPES[(check.setting(declared))] then
            error(("setting `%s` of %s needs a type: %s"):format(key, what, support.keys(support.TYPES)), 3)
        end
    end
end

return check
