-- A game that uses as much as it can at once, and prints what happens. The tests compare runs of it.
require("./creatures")
require("./chatter")

local v = vector.create
local days = 0

input.action("move", { left = "a", right = "d", down = "s", up = "w" })
input.action("fire", { keys = "space" })

local function somewhere(height) return v(math.random() * 12 - 6, height + math.random(), math.random() * 12 - 6) end

local function build()
    days = days + 1
    local heights = {}
    for row = 1, 9 do
        heights[row] = {}
        for column = 1, 9 do
            heights[row][column] = math.random() * 0.5
        end
    end
    world.spawn("prop", { body = { shape = "heightfield", size = v(24, 1, 24), heights = heights } })
    local shapes = { "box", "sphere", "capsule", "cylinder", "cone" }
    for index = 1, 40 do
        local body = { kind = "dynamic", shape = shapes[index % 5 + 1], restitution = math.random() / 2 }
        world.spawn("prop", { body = body, position = somewhere(1 + index % 3), velocity = somewhere(-9) })
    end
    for _ = 1, 4 do
        world.spawn("prop", { body = { kind = "static" }, position = somewhere(0) })
        world.spawn("zone", { position = somewhere(0) })
        world.spawn("guard", { position = somewhere(1.5) })
        world.spawn("captain", { position = somewhere(1.5) })
        local cart =
            world.spawn("prop", { body = { kind = "kinematic" }, position = somewhere(1), velocity = v(2, 0, 1) })
        cart.angular_velocity = v(0, 2, 0)
        world.spawn("prop", { position = cart.position + v(1, 1, 0) }):attach(cart)
    end
end

game.mode("day", {
    on_start = build,
    on_player_joined = function(player) player:possess(world.spawn("hero", { position = somewhere(1.5) })) end,
    run = function()
        task.wait(0.6)
        game.set_mode("night")
    end,
    on_end = function() print("mode ends", days, world.count()) end,
})

game.mode("night", {
    extends = "day",
    run = function()
        physics.gravity = v(1, -20, 0)
        print("night heard", task.wait_for("alarm", 0.3))
        task.wait(0.2)
        game.set_mode("day")
    end,
})

timer.every(0.1, function()
    local sum = vector.zero
    for _, entity in ipairs(world.all()) do
        sum = sum + entity.position + entity.rotation
    end
    mod.shared.sum = sum
    print("census", game.tick, game.current_mode, world.count(), sum)
end)
