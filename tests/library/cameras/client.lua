local cameras = require("@std/cameras")

local v = vector.create
local SPOT, MIDDLE = v(3, 0, 4), v(640, 360, 0)

---@param actual vector?
---@param expected vector
local function near(actual, expected) assert(actual and vector.magnitude(actual - expected) < 0.01, tostring(actual)) end

---@param rig Rig
local function show(rig) cameras.director(rig):update(0) end

events.on("frame", function()
    if game.tick == 1 then assert(cameras.ground_point(MIDDLE) == nil, "the camera has yet to be placed") end
    show(cameras.first_person({ target = SPOT, height = 2 }))
    near(camera.position, v(3, 2, 4))
    assert(cameras.ground_point(v(640, 100, 0)) == nil, "the sky is no ground")
    show(cameras.spring_arm({ target = SPOT, height = 1, length = 5 }))
    near(camera.position, v(3, 1, 9))
    show(cameras.fixed({ target = SPOT, position = v(0, 0, 4) }))
    near(camera.forward, v(1, 0, 0))

    show(cameras.top({ target = SPOT }))
    near(cameras.ground_point(MIDDLE), SPOT)
    near(cameras.ground_point(camera.project(v(-2, 1.5, 7)), 1.5), v(-2, 1.5, 7))
    assert(cameras.ground_point(nil) == nil)
    net.send("looked")
end)
