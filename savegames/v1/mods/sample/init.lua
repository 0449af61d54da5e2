-- Puts every kind of value and of suspended call in a save, and prints them after it is loaded.
--# selene: allow(mixed_table, incorrect_standard_library_use)

local Account = {}
Account.__index = Account

function Account:describe() return "account of " .. self.sum end

local sample = { quests = { { name = "rats" }, { name = "wolves" } }, guests = {} }
local rewards = { [sample.quests[2]] = { gold = 0 } }
local ticks = 0
local values, things

local numbers = coroutine.wrap(function()
    for number = 1, math.huge do
        coroutine.yield(number)
    end
end)

world.class("floor", { body = { kind = "static", shape = "box", size = vector.create(10, 1, 10) } })
world.class("ball", {
    properties = { bounces = 0 },
    body = { kind = "dynamic", shape = "sphere", radius = 0.5 },
    initial_state = "rolling",
    states = {
        rolling = {
            run = function(self)
                task.wait(6 / 60)
                print("state", self.state, self.bounces, math.floor(self.position.x * 10 + 0.5))
            end,
        },
    },
})

local silenced = events.on("tick", function() print("this handler was cancelled") end)

timer.every(4 / 60, function()
    ticks = ticks + 4
    print("declared timer", ticks)
end)

local function pause(...)
    task.wait(6 / 60)
    return select("#", ...), ...
end

local function start_tasks()
    task.start("protected", function() print("pcall", pcall(pause, nil, 2)) end)
    task.spawn(function()
        print("xpcall", xpcall(function() error({ pause() }) end, unpack))
    end)
    task.spawn(function()
        local shared = 1
        timer.after(5 / 60, function(step) shared = shared + step end, 10)
        for _, item in ipairs({ "a", "b" }) do
            for key, value in pairs({ x = 1, y = 2 }) do
                for word in string.gmatch("one two", "%a+") do
                    for _, code in utf8.codes("é") do
                        print("loops", item, key, value, word, code, shared == 1 and pause() or shared)
                    end
                end
            end
        end
    end)
    task.spawn(function()
        for count in pause do
            print("iterator", count)
            break
        end
    end)
    task.spawn(function() print("event", task.wait_for("bell", 100)) end)
end

local function show()
    print("numbers", unpack(values.numbers))
    print("keys", values[1], values["1"], values[true], values[vector.one], values[things.dead], #values.holes)
    print("bytes", values.text == "\0\255", buffer.readu8(values.buffer, 1), values.vector)
    print("tables", values.self == values, values.account:describe(), table.isfrozen(values.frozen))
    print("weak", values.weak[1] == values, values.weak[2], tostring(values) == values.name)
    print("functions", values.host == math.floor, values.chunk(), numbers(), require("./late").uses)
    print("coroutines", coroutine.status(values.dead), coroutine.resume(values.fresh, 7))
    print("entities", things.ball.alive, things.dead.alive, things.dead.class, things.player.id, world.count())
    print("loaded", sample.quests[2].done, rewards[sample.quests[2]].gold, sample.guests.greet(), math.random(1000))
    events.emit("bell", "rang")
end

events.on("start", function()
    world.spawn("floor")
    things = { dead = world.spawn("floor") }
    things.ball = world.spawn("ball", { position = vector.create(0, 3, 0), velocity = vector.create(6, 0, 0) })
    things.ball.bounces = 2
    things.dead:destroy()
    values = {
        "number",
        ["1"] = "string",
        [true] = false,
        [vector.one] = "vector",
        [things.dead] = "entity",
        numbers = { math.huge, -math.huge, 0 / 0, -1 / math.huge, 2 ^ 53, 0.1 },
        holes = { 1, nil, 3 },
        text = "\0\255",
        buffer = buffer.fromstring("\1\2"),
        vector = vector.create(1, 2, 3),
        account = setmetatable({ sum = 5 }, Account),
        frozen = table.freeze({}),
        host = math.floor,
        chunk = load("n = n + 1 return n", "chunk", "t", { n = 1 }),
        fresh = coroutine.create(math.abs),
        dead = coroutine.create(math.abs),
    }
    values.self, values.name = values, tostring(values)
    values.weak = setmetatable({ values, {} }, { __mode = "v" })
    coroutine.resume(values.dead, 1)
    numbers()
    math.random()
    require("./late").uses = 3
    sample.quests[2].done, rewards[sample.quests[2]].gold = true, 9
    silenced:cancel()
    events.on("player_joined", function(player) things.player = player end)
    timer.after(5 / 60, show)
    start_tasks()
end)

events.on(
    "save_state",
    function(data) data.plain = { 1, 0.5, "text", true, vector.one, things.ball, [false] = data } end
)

events.on(
    "load_state",
    function(data) print("sidecar", data.plain[6] == things.ball, data.plain[false] == data, unpack(data.plain, 1, 5)) end
)

return sample
