--# selene: allow(mixed_table)
-- Calls all of the API at each tick or frame. Most arguments are of the declared type, so that calls get past their
-- checks; the rest are anything.

-- selene: allow(global_usage)
local globals = _G

-- selene: allow(divide_by_zero)
local NUMBERS =
    { 0, -0, 1, -1, 2, 3, 0.5, 1e-9, 64, 1000, 1e7, 2 ^ 31, -2 ^ 31, 2 ^ 53, 2 ^ 63, 1e300, 1 / 0, -1 / 0, 0 / 0 }
local TEXTS = {
    "",
    "a",
    "b",
    "c",
    "m:c",
    "m",
    ":",
    "a:b:c",
    "\0",
    "\255\254",
    "é",
    "%",
    "%s%d",
    "[",
    "(.-)",
    "%b",
    "../x",
    "./api",
    "@m",
    "@",
    "1.0",
    "#fff",
    "#ééé",
    "id",
    "position",
    "name",
    "__index",
    "poke",
    "entity_spawned",
    "state_left",
    "return ...",
    "box",
    "sphere",
    "capsule",
    "cone",
    "heightfield",
    "dynamic",
    "character",
    "trigger",
    "kinematic",
    "top",
    ("x"):rep(5000),
}

--- These end the run, start it again from elsewhere, or only ask for more memory than the test should use.
local SPARED = { ["game.quit"] = true, ["game.load"] = true, ["game.save"] = true }
local LARGE = { ["string.rep"] = true, ["table.create"] = true, ["buffer.create"] = true, ["table.move"] = true }

return function(api, seed, is_client)
    local state, depth, fuel, made = seed * 7919 + 1, 0, 0, {}
    local targets, keys = {}, {}
    local any, typed, call

    local function below(count)
        state = state * 48271 % 2147483647
        return state % count
    end

    local function pick(list) return list[below(#list) + 1] end

    --- A callback that uses the API in turn, while there is fuel.
    local function meddle(...)
        fuel = fuel - 1
        if fuel < 0 or depth > 3 then return end
        call(pick(targets), (...))
        return any(), any()
    end

    local function player() return is_client and game.player or game.players()[1] end

    local function entity()
        local ok, found = pcall(function()
            local all = world.all()
            return (is_client or #all > 8 and below(4) > 0) and pick(all) or world.spawn("c")
        end)
        if ok then made[below(40) + 1] = found end
        return ok and found or nil
    end

    local function number() return below(2) == 0 and below(9) or pick(NUMBERS) end

    local function record(class, nesting)
        local fields = {}
        for _ = 1, nesting < 3 and below(5) or 0 do
            local field = pick(keys[class] or api.fields)
            fields[field[2]] = typed(field[3], nesting + 1)
        end
        return fields
    end

    local makers = {
        number = number,
        integer = number,
        string = function() return pick(TEXTS) end,
        boolean = function() return below(2) == 0 end,
        vector = function() return vector.create(number(), below(9), below(9)) end,
        ["function"] = function() return below(4) > 0 and meddle or pick(targets).callee end,
        Entity = entity,
        Player = player,
        Handle = function() return events.on("poke", meddle) end,
        buffer = function() return buffer.create(below(20)) end,
    }
    local oddities = {
        function() return nil end,
        function() return made[below(40) + 1] end,
        function() return pick({ game, math, string, io.stdout, mod.settings, mod.shared, physics or hud }) end,
        function() return { any(), any(), [pick(TEXTS)] = any() } end,
        function() return table.freeze({ number() }) end,
        function() return { { number(), 0 }, { 0, 1 } } end,
        function() return coroutine.create(meddle) end,
        function() return coroutine.running() end,
        function()
            local ring = {}
            ring[1], ring.parts, ring.properties, ring[ring] = ring, ring, ring, ring
            return ring
        end,
        function()
            return setmetatable(
                {},
                { [pick({ "__index", "__tostring", "__len", "__iter", "__call", "__lt" })] = meddle }
            )
        end,
    }
    for _, maker in pairs(makers) do
        oddities[#oddities + 1] = maker
    end

    function any() return (pick(oddities)()) end

    function typed(of, nesting)
        if not of or below(6) == 0 then return any() end
        local word = of:match("^fun%(") and "function" or of:match('^"') and "string" or of:match("^%a+")
        local value = makers[word] and makers[word]() or keys[word] and record(word, nesting) or any()
        for _ in of:gmatch("%[%]") do
            value = { value, value }
        end
        return value
    end

    function call(target, subject)
        local arguments, count = {}, below(8) == 0 and below(5) or #target > 0 and #target or below(4)
        depth = depth + 1
        for index = 1, count do
            local value = typed(target[index], 0)
            arguments[index] = LARGE[target.name] and type(value) == "number" and value > 1000 and 7 or value
        end
        if target.is_method and subject and below(2) == 0 then arguments[1] = subject end
        local ok, result = pcall(target.callee, unpack(arguments, 1, count))
        if ok then made[below(40) + 1] = result end
        depth = depth - 1
    end

    local known = {}
    local function add(name, callee, types, is_method)
        if type(callee) == "function" and not SPARED[name] and not known[name] then
            known[name] = true
            targets[#targets + 1] = { name = name, callee = callee, is_method = is_method, unpack(types) }
        end
    end
    for _, declared in ipairs(api.functions) do
        local owner, mark, name = declared.name:match("^([%w_]*)([.:]?)(.*)$")
        if mark == ":" then
            local function method(this, ...) return makers[owner]()[name](this, ...) end
            add(declared.name, method, { owner, unpack(declared) }, true)
        else
            add(declared.name, mark == "" and globals[owner] or globals[owner] and globals[owner][name], declared)
        end
    end
    for _, name in ipairs(api.globals) do
        add(name, globals[name], {})
        for key, value in pairs(type(globals[name]) == "table" and globals[name] or {}) do
            add(name .. "." .. key, value, {})
        end
    end
    for _, field in ipairs(api.fields) do
        local class, key, of = unpack(field)
        keys[class] = keys[class] or {}
        table.insert(keys[class], field)
        if makers[class] or globals[class] then
            local function read_and_write(this, value)
                this = globals[class] or this
                made[below(40) + 1] = this[key]
                this[key] = value
            end
            add(class .. "." .. key, read_and_write, { class, of }, true)
        end
    end
    assert(#targets > 200)

    if not is_client then
        local callbacks = { on_enter = meddle, on_exit = meddle, run = meddle, on_update = meddle }
        local class =
            { states = { a = callbacks, b = callbacks, c = {} }, initial_state = "a", replicate = { "a", "b" } }
        for _, field in ipairs(keys.Class) do
            class[field[2]] = field[2]:match("^on_") and meddle or class[field[2]]
        end
        class.body, class.model, class.on_poke = { kind = "dynamic" }, {}, meddle
        world.class("c", class)
        game.mode("a", { on_start = meddle, on_end = meddle, run = meddle })
    end

    events.on(is_client and "frame" or "tick", function()
        for _, target in ipairs(targets) do
            depth, fuel = 0, 3
            call(target)
            call(target)
        end
        fuel = 0
        for index, found in ipairs(is_client and {} or world.all()) do
            if index % 3 > 0 then pcall(found.destroy, found) end
        end
        fuel = 200
        print("\nfuzzed every function")
    end)
end
