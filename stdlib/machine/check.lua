-- Finds the first mistake in the definition of a machine.

local STATE_KEYS = { enter = true, exit = true, on = true, timeout = true }
local TRANSITION_KEYS = { to = true, guard = true, action = true }

---@param value any
---@return boolean
local function is_callable(value) return type(value) == "string" or type(value) == "function" end

---@param action any
---@param path string
---@return string?
local function check_action(action, path)
    for _, each in pairs(type(action) == "table" and action or { action }) do
        if not is_callable(each) then return ("`%s` must be a name, a function or a list of them"):format(path) end
    end
end

---@param choice any
---@param states table
---@param path string
---@return string?
local function check_transition(choice, states, path)
    if type(choice) ~= "table" then choice = { to = choice } end
    for key in pairs(choice) do
        if not TRANSITION_KEYS[key] then
            return ("`%s` has the key `%s`; a transition takes to, guard and action"):format(path, tostring(key))
        end
    end
    if choice.to ~= nil and not states[choice.to] then
        return ("`%s` leads to `%s`, which is no state of its track"):format(path, tostring(choice.to))
    end
    if choice.guard ~= nil and not is_callable(choice.guard) then
        return ("`%s.guard` must be a name or a function"):format(path)
    end
    return check_action(choice.action, path .. ".action")
end

---@param on any
---@param states table
---@param path string
---@return string?
local function check_events(on, states, path)
    if on == nil then return end
    if type(on) ~= "table" then return ("`%s` must be a table of events"):format(path) end
    for event, choices in pairs(on) do
        for _, choice in ipairs(type(choices) == "table" and choices[1] and choices or { choices }) do
            local problem = check_transition(choice, states, path .. "." .. tostring(event))
            if problem then return problem end
        end
    end
end

---@param state any
---@param states table
---@param path string
---@return string?
local function check_state(state, states, path)
    if type(state) ~= "table" then return ("`%s` must be a table"):format(path) end
    for key in pairs(state) do
        if not STATE_KEYS[key] then
            return ("`%s` has the key `%s`; a state takes enter, exit, on and timeout"):format(path, tostring(key))
        end
    end
    local timeout = state.timeout or 0
    if type(timeout) ~= "function" and not (type(timeout) == "number" and timeout >= 0 and timeout < math.huge) then
        return ("`%s.timeout` must be seconds or a function"):format(path)
    end
    return check_action(state.enter, path .. ".enter")
        or check_action(state.exit, path .. ".exit")
        or check_events(state.on, states, path .. ".on")
end

---@param track any
---@param path string
---@return string?
local function check_track(track, path)
    if type(track) ~= "table" or type(track.states) ~= "table" then
        return ("`%sstates` must be a table of states"):format(path)
    end
    if not track.states[track.initial or false] then return ("`%sinitial` must name one of its states"):format(path) end
    for name, state in pairs(track.states) do
        local problem = check_state(state, track.states, path .. "states." .. tostring(name))
        if problem then return problem end
    end
    return check_events(track.on, track.states, path .. "on")
end

---@param def any
---@return string? problem
return function(def)
    if type(def) ~= "table" or type(def.tracks) ~= "table" then return check_track(def, "") end
    for name, track in pairs(def.tracks) do
        local problem = check_track(track, "tracks." .. tostring(name) .. ".")
        if problem then return problem end
    end
end
