local check = require("@check")

local turns = {}
local function take_turn(self, elapsed) turns[#turns + 1] = { self.number, math.round(elapsed * 60) } end

world.class("eye", { on_offline_update = take_turn })
world.class("odd", { on_offline_update = take_turn })
world.class("even", { initial_state = "roam", states = { roam = { on_offline_update = take_turn } } })
world.class("rock", {})

check.play(function()
    world.add_observer(world.spawn("eye"))
    local far = vector.create(9000, 0, 0)
    for number = 1, 50 do
        world.spawn("rock", { position = far })
        world.spawn(number % 2 == 0 and "even" or "odd", { position = far, number = number })
    end
    check.ticks(6)
    check.same(#turns, 100)
    local last = {}
    for index, turn in ipairs(turns) do
        local number, tick = (index - 1) % 50 + 1, math.ceil(index / 20)
        check.same(turn, { number, tick - (last[number] or 0) })
        last[number] = tick
    end

    turns = {}
    console.set("offline_updates", 1000)
    check.ticks(1)
    check.same(#turns, 50)
end)
