local players = require("@std/players")

local v = vector.create
world.class("floor", { body = { size = v(30, 1, 30) } })

local is_checked = false
net.on("checked", function() is_checked = true end)

---Has the client insist on a view, once its blend is over.
---@param mode string
---@param eye vector
local function expect(mode, eye)
    task.wait(0.5)
    is_checked, mod.shared.expected = false, { mode = mode, eye = eye }
    test.ticks(4)
    assert(is_checked, "the client has placed no view")
    mod.shared.expected = nil
end

test("the camera goes where the view says", function()
    world.spawn("floor", { position = v(0, -0.5, 0) })
    test.ticks(1)
    local player = game.players()[1]
    local hero = players.spawn(player)
    expect("first_person", v(0, 1.66, 0))
    players.lock(player, "test", true)
    test.ticks(2)
    hero.intent.crouch = true
    expect("first_person", v(0, 1.16, 0))
    players.set_view(player, "shoulder")
    expect("shoulder", v(0.6, 1.16, 2.8))
    players.set_shot(player, { position = v(9, 9, 9), to = v(0, 5, 5), seconds = 0.3, target = hero })
    expect("shot", v(0, 5, 5))
    players.set_shot(player, nil, 0.2)
    expect("shoulder", v(0.6, 1.16, 2.8))
end)
