local v = vector.create

world.class("raft", { body = { kind = "dynamic", size = v(3, 1, 4), buoyancy = { draft = 0.3, drag = 5 } } })
world.class("pond", { model = { water = { size = v(20, 0, 20) }, offset = v(0, 1, 0) } })

test("bodies float sink and follow the water", function()
    assert(not physics.water_level(vector.zero))
    weather.sea_level = 0
    local pond = world.spawn("pond", { position = v(100, 9, 0) })
    test.equal({ physics.water_level(v(109, 30, 9)), physics.water_level(v(111, 9, 0)) }, { 10, 0 })

    local raft = world.spawn("raft", { position = v(0, 1, 0) })
    local inland = world.spawn("raft", { position = v(100, 10, 0) })
    local stone = world.spawn("raft", { position = v(20, 0, 0), body = { buoyancy = { draft = 2 } } })
    local capsized = world.spawn("raft", {
        position = v(40, 0, 0),
        rotation = v(0, 0, math.pi),
        body = { buoyancy = { righting = 20 } },
    })
    task.wait(5)
    test.near(raft.position.y, 0.2, 0.03)
    test.near(raft:submersion(), 0.3, 0.03)
    test.equal(raft.velocity, vector.zero)
    test.near(inland.position.y, 10.2, 0.03)
    test.near(capsized.rotation.z, 0, 0.1)
    assert(stone.position.y < -5)

    weather.sea_level = 1
    pond:destroy()
    task.wait(3.5)
    test.near(raft.position.y, 1.2, 0.05)
    assert(inland.position.y < 2)

    weather.wind = v(20, 0, 0)
    local low, high = math.huge, 0
    for _ = 1, 20 do
        task.wait(0.2)
        low, high = math.min(low, raft.position.y), math.max(high, raft.position.y)
    end
    assert(high - low > 0.15 and high - low < 1, "it rides the waves")
end)
