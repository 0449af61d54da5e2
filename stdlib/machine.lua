-- State machines, as Lua tables or data sections: `local machine = require("@std/machine")`.
-- A running machine holds only names, and looks its definition up at each step, so edits reach it.

local check_definition = require("./machine/check")
local common = require("@std/common")

local MOST_STEPS = 100
local NONE = {}

---@alias MachineAction string|function|(string|function)[]

---@class MachineTransition
---@field to? string # Without it, the track stays where it is.
---@field guard? string|function
---@field action? MachineAction

---@class MachineState
---@field enter? MachineAction
---@field exit? MachineAction
---@field on? table<string, string|MachineTransition|MachineTransition[]>
---@field timeout? number|function # Seconds until the track gets the event `timeout`.

---@class MachineTrack
---@field initial? string
---@field states? table<string, MachineState>
---@field on? table<string, string|MachineTransition|MachineTransition[]> # For events that the state does not take.

---@class MachineDefinition: MachineTrack
---@field tracks? table<string, MachineTrack> # In place of the one track `main`.

local definitions = common.table("machine_definitions")
local verbs = common.table("machine_verbs")
local started = common.table("machines")

local machine = {}

---@class Machine
---@field name string
---@field owner any
---@field tracks table<string, { state: string, since: number, limit?: number, timer?: Handle }>
---@field queue? table[]
---@field is_stopped? boolean
local Machine = {}
Machine.__index = Machine

---@param name string
---@return table<string, MachineTrack>
local function tracks_of(name)
    local def = definitions[name] or data.get(name) or NONE
    return def.tracks or def.states and { main = def } or NONE
end

---@param self Machine
---@return boolean
local function is_running(self) return not self.is_stopped and self.owner.alive ~= false end

---Runs a function, a verb with the rest of its text, or else sends the owner that message.
---@param self Machine
---@param action MachineAction?
local function act(self, action, ...)
    if action == nil or self.owner.alive == false then return end
    if type(action) == "function" then return action(self.owner, self, ...) end
    if type(action) == "table" then
        for _, each in ipairs(action) do
            act(self, each, ...)
        end
        return
    end
    local verb, rest = string.match(action, "^(%S*)%s*(.*)$")
    if verbs[verb] then return verbs[verb](self.owner, self, rest, ...) end
    return self.owner:send(action, ...)
end

---@param self Machine
---@param guard string|function?
---@return any
local function allows(self, guard, ...)
    if type(guard) ~= "string" then return guard == nil or guard(self.owner, self, ...) end
    local verb, rest = string.match(guard, "^(%S*)%s*(.*)$")
    if verb == "not" then return not allows(self, rest, ...) end
    if verbs[verb] then return verbs[verb](self.owner, self, rest, ...) end
    local value = self.owner[guard]
    if type(value) == "function" then return value(self.owner, ...) end
    return value
end

---Returns the first of a state's transitions for an event whose guard holds.
---@param self Machine
---@param choices any
---@return MachineTransition?
local function choose(self, choices, ...)
    if type(choices) ~= "table" then return choices and { to = choices } end
    if choices[1] == nil then return allows(self, choices.guard, ...) and choices or nil end
    for _, choice in ipairs(choices) do
        local chosen = choose(self, choice, ...)
        if chosen then return chosen end
    end
end

local post

---Sets a track's timer, counting from when it entered its state.
---@param self Machine
---@param name string
---@param state MachineState
local function set_timer(self, name, state)
    local track, seconds = self.tracks[name], state.timeout
    if track.timer then track.timer:cancel() end
    track.timer, track.limit = nil, tonumber(seconds)
    if type(seconds) == "function" then seconds = seconds(self.owner, self) end
    if not seconds then return end
    local left = math.max(0, track.since + seconds - game.time)
    if self.owner.after then
        track.timer = self.owner:after(left, post, self, name, "timeout")
    else
        track.timer = timer.after(left, post, self, name, "timeout")
    end
end

---@param self Machine
---@param name string
---@param def MachineTrack
---@param to string
local function enter(self, name, def, to, ...)
    local state = def.states and def.states[to]
    if not state then error(("the machine `%s` has no state `%s` in its track `%s`"):format(self.name, to, name), 0) end
    if not is_running(self) then return end
    local track = self.tracks[name] or {}
    self.tracks[name], track.state, track.since = track, to, game.time
    set_timer(self, name, state)
    act(self, state.enter, ...)
end

---Offers an event to one track, or to all. With no event, it only brings them in line with the definition.
---@param self Machine
---@param only string?
---@param event string?
---@return boolean is_taken
local function step(self, only, event, ...)
    local is_taken = false
    for name, def in pairs(tracks_of(self.name)) do
        local track, states = self.tracks[name], def.states or NONE
        local state = track and states[track.state]
        if not is_running(self) then break end
        if not state then
            enter(self, name, def, def.initial or "")
        elseif not event then
            if track.limit ~= tonumber(state.timeout) then set_timer(self, name, state) end
        elseif not only or only == name then
            local chosen = choose(self, (state.on or NONE)[event], ...) or choose(self, (def.on or NONE)[event], ...)
            if chosen then
                is_taken = true
                if chosen.to then act(self, state.exit, ...) end
                act(self, chosen.action, ...)
                if chosen.to then enter(self, name, def, chosen.to, ...) end
            end
        end
    end
    return is_taken
end

---@param self Machine
---@return boolean
local function drain(self, ...)
    local is_taken = step(self, ...)
    for index, queued in ipairs(self.queue) do
        if index > MOST_STEPS then
            error(("the machine `%s` keeps sending itself `%s`"):format(self.name, tostring(queued[2])), 0)
        end
        step(self, unpack(queued, 1, queued.n))
    end
    return is_taken
end

---Takes a step now, or after the one that is under way. An action that fails leaves the machine usable.
---@param self Machine
---@return boolean
function post(self, ...)
    if not is_running(self) then return false end
    if self.queue then
        table.insert(self.queue, table.pack(...))
        return false
    end
    self.queue = {}
    local ok, result = pcall(drain, self, ...)
    self.queue = nil
    if not ok then error(result, 0) end
    return result
end

---Offers an event to every track, in the order of their names. Returns whether any took it.
---@param event string
---@param ... any # For guards and actions.
---@return boolean
function Machine:send(event, ...) return post(self, nil, event, ...) end

---Returns the state of a track, by default of `main`, and the seconds that it has been in it.
---@param track? string
---@return string?, number?
function Machine:state(track)
    local found = self.tracks[track or "main"]
    if found then return found.state, game.time - found.since end
end

---Returns whether any track is in that state.
---@param state string
---@return boolean
function Machine:is_in(state)
    for _, track in pairs(self.tracks) do
        if track.state == state then return true end
    end
    return false
end

---Runs the exit actions, and ends it.
function Machine:stop()
    if self.is_stopped then return end
    self.is_stopped = true
    local defs = tracks_of(self.name)
    for name, track in pairs(self.tracks) do
        if track.timer then track.timer:cancel() end
        local state = ((defs[name] or NONE).states or NONE)[track.state]
        act(self, state and state.exit)
    end
end

---Declares a machine, from top-level code. It replaces any of that name, which all mods share.
---@param name string
---@param def MachineDefinition
function machine.define(name, def)
    local problem = check_definition(def)
    if problem then error(("the machine `%s`: %s"):format(name, problem), 2) end
    definitions[name] = def
end

---Declares a word for the actions and guards of all machines, from top-level code.
---@param name string
---@param callback fun(owner: any, running: Machine, rest: string, ...): any
function machine.verb(name, callback) verbs[name] = callback end

---Keeps a machine for `load_state`, and forgets those that have ended whenever the list has doubled.
---@param running Machine
local function remember(running)
    local list = started.list or {}
    if #list >= (started.room or 0) then
        local kept = {}
        for _, other in ipairs(list) do
            if is_running(other) or other.owner.dormant then kept[#kept + 1] = other end
        end
        list, started.room = kept, #kept * 2 + 16
    end
    list[#list + 1] = running
    started.list = list
end

---Starts a machine that was defined, or is a data section, in the initial state of each track.
---@param name string
---@param owner? Entity|table # What actions and guards get first. The machine ends with an entity.
---@return Machine
function machine.start(name, owner)
    if not definitions[name] then
        local section = type(name) == "string" and data.get(name)
        local problem = not section and "it is neither defined nor a data section" or check_definition(section)
        if problem then
            local origin = section and data.origin(name)
            local place = origin and (" (%s:%d)"):format(origin.file, origin.line) or ""
            error(("the machine `%s`%s: %s"):format(tostring(name), place, problem), 2)
        end
    end
    local running = setmetatable({ name = name, owner = owner or {}, tracks = {} }, Machine)
    remember(running)
    post(running)
    return running
end

---@param running Machine
local function follow_edits(running)
    local defs = tracks_of(running.name)
    for name, track in pairs(running.tracks) do
        if not defs[name] then
            if track.timer then track.timer:cancel() end
            running.tracks[name] = nil
        end
    end
    for name, def in pairs(defs) do
        local track = running.tracks[name]
        local state = track and (def.states or NONE)[track.state]
        if not state or track.limit ~= tonumber(state.timeout) then return timer.after(0, post, running) end
    end
end

if common.is_first("machine") then
    machine.verb("emit", function(owner, _, event, ...) events.emit(event, owner, ...) end)
    machine.verb("broadcast", function(owner, _, event) owner:broadcast(event) end)
    machine.verb("raise", function(_, running, event, ...) running:send(event, ...) end)
    machine.verb("play", function(owner, _, clip) owner:play(clip) end)
    machine.verb("in", function(_, running, state) return running:is_in(state) end)
    machine.verb("set", function(owner, _, text)
        local field, word = string.match(text, "^(%S*)%s*(.*)$")
        owner[field] = word ~= "false" and (word == "true" or tonumber(word) or word)
    end)

    events.on("load_state", function()
        for _, running in ipairs(started.list or NONE) do
            if is_running(running) then follow_edits(running) end
        end
    end)
end

return machine
