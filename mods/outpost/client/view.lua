-- The first-person camera, and the rifle in front of it.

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

local view = { muzzle = UP, recoil = 0 }
local stride, slump = 0, 0

---@param hero Entity
---@param dt number
function view.update(hero, dt)
    local speed = vector.magnitude(hero.velocity * vector.create(1, 0, 1))
    stride, view.recoil = stride + speed * dt * 1.3, math.max(0, view.recoil - dt * 9)
    slump = hero.state == "dead" and math.min(1.2, slump + dt * 3) or 0

    local eye, forward = hero.position + UP * (hero.eye_height - slump), hero.forward
    camera.look_at(eye, eye + forward)
    camera.hide(hero)
    camera.capture_pointer(hero.state == "active")
    if hero.state ~= "active" then return end

    local right = vector.normalize(vector.cross(forward, UP))
    local up, sway = vector.cross(right, forward), math.sin(stride) * speed * 0.0008
    local grip = eye + forward * (0.4 - view.recoil * 0.025) + right * (0.2 + sway) - up * (0.17 + math.abs(sway))
    view.muzzle = grip + forward * 0.28
    COIL.color = hero.overheated and "#ff4a2c" or hero.heat > 0.65 and "#ffc845" or "#58e0ff"
    draw.model(RIFLE, grip, hero.rotation)
    if view.recoil > 0.55 then draw.model(FLASH, view.muzzle) end
end

return view
