-- The camera, and the rifle in front of it.

local cameras = require("@std/cameras")
local shapes = require("../shapes")
local box, glowing = shapes.box, shapes.glowing

local UP = vector.create(0, 1, 0)
local FLASH = { shape = "sphere", radius = 0.02, color = "#f0fdff", glow = true }
local COIL = glowing(box("#58e0ff", 0.044, 0.008, 0.11, 0, 0.012, -0.08))
local RIFLE = {
    parts = {
        box("#59626e", 0.04, 0.05, 0.26, 0, 0, 0),
        box("#d9d5ca", 0.048, 0.03, 0.1, 0, 0.016, 0.05),
        box("#2e333b", 0.018, 0.018, 0.14, 0, 0.004, -0.19),
        box("#2e333b", 0.028, 0.028, 0.03, 0, 0.004, -0.25),
        box("#e08030", 0.006, 0.014, 0.012, 0, 0.032, -0.12),
        box("#2e333b", 0.026, 0.09, 0.04, 0, -0.06, -0.03),
        COIL,
    },
}

input.action("zoom", { label = "outpost-zoom", keys = { "mouse_right", "pad_left_trigger" } })
input.action("view", { label = "outpost-view", keys = { "v", "pad_y" } })

local radians_per_pixel = assert(data.get("outpost_controls")).radians_per_pixel
local eyes, shoulder = cameras.first_person(), cameras.spring_arm({ side = 0.8, lag = 0 })
local fallen = cameras.top({ length = 9 })
local director = cameras.director()

local view = { muzzle = UP, recoil = 0 }
local stride, is_behind = 0, false

---Circles the outpost, behind the main menu.
function view.tour()
    local angle = 0.75 + game.time * 0.015
    camera.look_at(vector.create(math.sin(angle) * 66, 9, math.cos(angle) * 66), vector.create(-12, 7, 12), 0.8)
end

---@param hero Entity
---@param dt number
local function hold_rifle(hero, dt)
    local speed = vector.magnitude(hero.velocity * vector.create(1, 0, 1))
    stride = stride + speed * dt * 1.3
    local sway = math.sin(stride) * speed * 0.0008
    local grip = vector.create(0.2 + sway, -0.17 - math.abs(sway), view.recoil * 0.025 - 0.4)
    local right = vector.normalize(vector.cross(hero.forward, UP))
    view.muzzle = camera.position + hero.forward * 0.68 + right * grip.x + vector.cross(right, hero.forward) * grip.y
    COIL.color = hero.overheated and "#ff4a2c" or hero.heat > 0.65 and "#ffc845" or "#58e0ff"
    draw.model(RIFLE, grip, nil, { held = true })
    if view.recoil > 0.55 then draw.model(FLASH, grip - vector.create(0, 0, 0.28), nil, { held = true }) end
end

---@param hero Entity
---@param dt number
function view.update(hero, dt)
    local is_active = hero.state == "active"
    if input.pressed("view") then is_behind = not is_behind end
    -- The mouse's motion since the last tick is added, so that looking does not lag.
    local unsent = is_active and input.unsent("look") * radians_per_pixel or vector.zero
    local rotation = hero.rotation + vector.create(unsent.y, -unsent.x, 0)
    eyes.height, eyes.rotation, shoulder.rotation = hero.eye_height, rotation, rotation

    director:show(hero.state == "dead" and fallen or is_behind and shoulder or eyes, is_active and 0.25 or 2)
    director.zoom = is_active and input.value("zoom") and 2.5 or 1
    director:update(game.real_dt)
    camera.capture_pointer(is_active)

    view.recoil, view.muzzle = math.max(0, view.recoil - dt * 9), hero.position + UP * 0.4
    if is_active and not is_behind then hold_rifle(hero, dt) end
end

return view
