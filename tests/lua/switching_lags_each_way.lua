local check = require("@check")

world.class("eye", {})
world.class("hut", {
    body = { kind = "static" },
    on_online = function(self) check.note("online", self.online) end,
    on_offline = function(self) check.note("offline", self.online) end,
})

local function at(x) return vector.create(x, 0, 0) end

check.play(function()
    local hut, eye = world.spawn("hut", { position = at(5000) }), world.spawn("eye")
    local function is_solid() return physics.raycast(at(4990), at(1), 20) ~= nil end
    local function look_from(distance, expected)
        eye.position = at(5000 - distance)
        check.ticks(2)
        check.same({ hut.online, is_solid(), world.observer_distance(at(5000)) }, { expected, expected, distance })
    end
    check.ticks(2)
    check.same({ hut.online, world.observers(), world.observer_distance(at(0)) }, { true, {}, math.huge })
    world.add_observer(eye)
    look_from(825, true)
    look_from(826, false)
    look_from(676, false)
    look_from(675, true)
    check.noted("offline false, online true")

    local second = world.spawn("eye", { position = at(5100) })
    check.same(world.spawn("hut", { position = at(-9000) }).online, false)
    world.add_observer(second)
    eye:teleport(at(0))
    check.ticks(2)
    check.same({ hut.online, world.observers() }, { true, { at(0), at(5100) } })
    second:destroy()
    check.ticks(2)
    check.noted("offline false")

    console.set("switch_distance", 6000)
    check.ticks(2)
    check.noted("online true")
    world.remove_observer(eye)
    check.ticks(2)
    check.same({ hut.online, eye.online }, { false, false })
end)
