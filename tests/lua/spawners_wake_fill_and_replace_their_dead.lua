local check = require("@check")
local spawner = require("@std/spawner")

local v = vector.create

world.class("eye", {})
world.class("wolf", {})
world.class("bear", {})
world.class("den", {
    extends = "spawner",
    update_interval = 1 / 60,
    on_wake = check.noting("wake"),
    on_sleep = check.noting("sleep"),
    on_cleared = check.noting("cleared"),
})

check.play(function()
    local eye = world.spawn("eye", { position = v(60, 0, 0) })
    world.add_observer(eye)
    local den = world.spawn("den", {
        spawns = { "bear", "wolf" },
        weights = { 0, 1 },
        fields = { hunger = 7 },
        count = 3,
        total = 4,
        radius = 5,
        delay = 0.1,
        respawn_delay = 0.25,
        wake_distance = 50,
    })
    check.ticks(3)
    check.same({ den.awake, world.count("wolf") }, { false, 0 })

    eye.position = v(49, 0, 0)
    for count = 1, 3 do
        check.ticks(1)
        check.same(world.count("wolf"), count)
        check.ticks(5)
        check.same(world.count("wolf"), count)
    end
    check.ticks(10)
    check.noted("wake")
    check.same(spawner.creatures(den), world.all("wolf"))
    for _, wolf in ipairs(spawner.creatures(den)) do
        assert(wolf.spawner == den and wolf.hunger == 7 and wolf.position.y == 0)
        assert(wolf.position ~= den.position and vector.magnitude(wolf.position) <= 5)
    end

    -- Just beyond the wake distance it stays awake.
    eye.position = v(55, 0, 0)
    spawner.creatures(den)[1]:destroy()
    check.ticks(15)
    check.same(world.count("wolf"), 2)
    check.ticks(1)
    check.same(world.count("wolf"), 3)

    for _, wolf in ipairs(spawner.creatures(den)) do
        wolf:destroy()
    end
    check.ticks(20)
    check.same({ world.count("wolf"), world.count("bear"), den.spawned }, { 0, 0, 4 })
    eye.position = v(61, 0, 0)
    check.ticks(1)
    check.noted("cleared, sleep")
end)
