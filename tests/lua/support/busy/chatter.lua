-- Plain Lua that is always in the middle of something.
local Tally = {}
Tally.__index = Tally
Tally.__add = function(a, b) return setmetatable({ count = a.count + b.count }, Tally) end
Tally.__tostring = function(self) return "tally of " .. self.count end

local total = setmetatable({ count = 0 }, Tally)
local ages = setmetatable({}, { __mode = "k" })
local by_id = setmetatable({}, { __mode = "v" })

events.on("entity_spawned", function(entity)
    ages[entity], by_id[entity.id] = game.tick, entity
end)
events.on("entity_destroyed", function(entity)
    assert(by_id[entity.id] == entity)
    total = total + { count = game.tick - ages[entity] }
end)

local function walk(depth)
    if depth == 0 then return coroutine.yield(math.random(100)) end
    for _ = 1, 2 do
        walk(depth - 1)
    end
end

local function chat()
    for number in coroutine.wrap(function() walk(6) end) do
        local ok, problem = pcall(function()
            for word in string.gmatch("one two", "%a+") do
                task.wait()
                if number % 2 == 0 then error({ word = word }) end
            end
        end)
        print("chat", number, ok, problem, problem and problem.word, total)
    end
end

events.on("start", function()
    task.start("chat", chat)
    local list = {}
    timer.every(0, function()
        list[math.random(12)] = math.random(2) == 1 or nil
        if game.tick % 10 == 0 then print("holes", #list, next(list)) end
    end)
end)
