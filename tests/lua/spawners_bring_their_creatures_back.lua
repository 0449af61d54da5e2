local check = require("@check")
local spawner = require("@std/spawner")

local v = vector.create

world.patch("spawner", { update_interval = 1 / 60 })
world.class("eye", {})
world.class("rat", {})
world.class("dog", {
    on_return = function(_, origin)
        check.note("walks to", origin.x)
        return true
    end,
})

check.play(function()
    local eye = world.spawn("eye")
    world.add_observer(eye)
    local hole = world.spawn("spawner", { spawns = "rat", position = v(1, 0, 0), leash = 10 })
    local kennel = world.spawn("spawner", { spawns = "dog", position = v(2, 0, 0), leash = 10 })
    check.ticks(2)
    local rat, dog = spawner.creatures(hole)[1], spawner.creatures(kennel)[1]
    local function move_both(x)
        rat.position, dog.position = v(x, 0, 0), v(x, 0, 0)
        check.ticks(3)
        return { rat.position.x, dog.position.x }
    end

    check.same(move_both(9), { 9, 9 })
    check.same(move_both(20), { 1, 20 })
    check.noted("walks to 2")
    check.same(move_both(30), { 1, 30 })
    -- Offline it cannot walk.
    check.same(move_both(5000), { 1, 2 })
    check.same(move_both(9), { 9, 9 })
    check.noted("")

    eye.position = v(200, 0, 0)
    check.ticks(2)
    check.same({ hole.awake, rat.position.x, dog.position.x }, { false, 1, 9 })
    check.noted("walks to 2")

    eye.position = v(0, 0, 0)
    check.same(move_both(9), { 9, 9 })
    eye:teleport(v(9000, 0, 0))
    check.ticks(2)
    check.same(
        { kennel.online, kennel.awake, dog.online, rat.position.x, dog.position.x },
        { false, false, false, 1, 2 }
    )

    -- One that wakes from beyond the border of online life makes offline creatures.
    local far = world.spawn("spawner", { spawns = "rat", position = v(7000, 0, 0), wake_distance = 2500 })
    check.ticks(4)
    check.same({ far.awake, spawner.creatures(far)[1].online }, { true, false })
end)
