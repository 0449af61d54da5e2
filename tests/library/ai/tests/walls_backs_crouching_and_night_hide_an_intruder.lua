require("./_cast")

local v = vector.create

test("walls backs crouching and night hide an intruder", function()
    world.spawn("floor", { position = v(0, -0.5, 0) })
    world.spawn("wall", { position = v(0, 1.5, -5) })
    local function awareness_of(place, is_crouched)
        local intruder = world.spawn("person", { position = place })
        intruder.intent.crouch = is_crouched
        local bot = world.spawn("bot", { position = v(0, 0.9, 0) })
        task.wait(0.75)
        local awareness = bot.awareness
        bot:destroy()
        intruder:destroy()
        return awareness
    end
    test.equal(awareness_of(v(0, 0.9, -10)), 0)
    test.equal(awareness_of(v(0, 0.9, 4)), 0)
    local near, far = awareness_of(v(-10, 0.9, -8)), awareness_of(v(-30, 0.9, -24))
    assert(near > far * 2 and far > 0)
    assert(awareness_of(v(-10, 0.9, -8), true) < near * 0.6)
    weather.set({ time_of_day = 0 })
    task.wait(0.3)
    test.equal(awareness_of(v(-30, 0.9, -24)), 0)
end)
