-- The weapon in the first-person view, scopes, and marked enemies: `require("@std/weapons/client")` in client.lua.

local is_leader = require("@std/common/client/is_leader")("weapons")
local motions = require("./client/motions")
local wrap = require("@std/axes").wrap
require("@std/players/client")

local v = vector.create
local ZERO = vector.zero
local HELD = { held = true }
local BLADE_TURN, GUARD_SHIFT, GUARD_TURN = v(1, 0.2, 0), v(0, 0.17, 0), v(-0.7, 1.25, 0)
local SPRINT_SHIFT, SPRINT_TURN = v(-0.03, -0.04, 0.02), v(-0.25, 0.6, 0)
local SPRINT_SPEED = 5.5
local SIGHT_ABOVE_MUZZLE = 0.065
local SCOPE_RADIUS = 330
local INK = "#06080a"

local view_model = {
    ---The hand and the sleeve, drawn with the grip at the origin; `nil` for none.
    arm = {
        parts = {
            { size = v(0.058, 0.07, 0.085), offset = v(0.004, -0.02, 0.015), color = "#3a342c" },
            {
                size = v(0.07, 0.07, 0.4),
                offset = v(0.05, -0.11, 0.22),
                rotation = v(0.42, 0.22, 0),
                color = "#56603f",
            },
        },
    },
}

local motion = { name = "rest", age = 0 }
local kick, aiming, guarding, sprinting = 0, 0, 0, 0
local sway, last_rotation = ZERO, nil

net.on("std:weapon_motion", function(name, seconds)
    if name == "fire" then kick = math.min(1.5, kick + 1) end
    motion = { name = name, seconds = seconds, age = 0 }
end)

local function ease(value, is_on, dt) return value + ((is_on and 1 or 0) - value) * (1 - math.exp(-14 * dt)) end

---The weapon trails a little behind the view as it turns.
local function follow(rotation, dt)
    local turned = rotation - (last_rotation or rotation)
    turned = v(turned.x, wrap(turned.y), 0)
    sway, last_rotation = (sway - turned * 0.25) * math.exp(-12 * dt), rotation
    sway = vector.clamp(sway, v(-0.08, -0.08, 0), v(0.08, 0.08, 0))
end

local function draw_flash(muzzle, position, rotation)
    local parts = {
        { shape = "sphere", radius = 0.03, offset = muzzle, color = "#fff0c0", glow = true },
        { shape = "sphere", radius = 0.07, offset = muzzle, scale = v(1, 1, 2), color = "#ff902880", additive = true },
    }
    draw.model({ parts = parts }, position, rotation, HELD)
end

local function draw_weapon(view, held, kit, dt)
    local is_sprinting = vector.magnitude(view.entity.velocity * v(1, 0, 1)) > SPRINT_SPEED and not view.entity.vehicle
    aiming = ease(aiming, kit.is_aiming and held.is_gun and kit.status ~= "reloading", dt)
    guarding = ease(guarding, kit.is_blocking, dt)
    sprinting = ease(sprinting, is_sprinting and kick < 0.01 and held.is_gun, dt)
    follow(view.rotation, dt)

    local shift, turn = motions.pose(motion.name, motion.age, motion.seconds)
    local sighted = v(0, -held.muzzle.y - SIGHT_ABOVE_MUZZLE, held.offset.z - 0.06)
    local looseness, punch = 1 - aiming * 0.75, kick * math.min(held.recoil + 0.01, 0.05)
    local position = held.offset + (sighted - held.offset) * aiming + shift + GUARD_SHIFT * guarding
    position = position + SPRINT_SHIFT * sprinting + v(0, 0, punch * 1.8)
    position = position + (view.bob + v(0, math.sin(game.time * 1.7) * 0.002, 0)) * looseness
    local rotation = turn + (sway + v(punch * 2.5, 0, 0)) * looseness + SPRINT_TURN * sprinting + GUARD_TURN * guarding
    if held.is_blade then rotation = rotation + BLADE_TURN end
    draw.model(held.model, position, rotation, HELD)
    if held.has_flash and motion.name == "fire" and motion.age < 0.045 then
        draw_flash(held.muzzle, position, rotation)
    end
    if view_model.arm then draw.model(view_model.arm, position, held.is_blade and turn * 0.3 or rotation, HELD) end
end

---Blacks out all but an ellipse in the middle of the picture.
local function draw_mask(across)
    local steps, far = 48, hud.width
    for step = 0, steps - 1 do
        -- The wedges overlap, so that no seam shows.
        local from, to = (step - 0.1) * 2 * math.pi / steps, (step + 1.1) * 2 * math.pi / steps
        local x1, y1, x2, y2 = math.cos(from), math.sin(from), math.cos(to), math.sin(to)
        local inner = { x1 * across, y1 * SCOPE_RADIUS, x2 * across, y2 * SCOPE_RADIUS }
        local points = { inner[1], inner[2], x1 * far, y1 * far, x2 * far, y2 * far, inner[3], inner[4] }
        hud.polygon(points, { anchor = "center", color = INK })
    end
end

local function draw_scope(is_scouting)
    draw_mask(is_scouting and SCOPE_RADIUS * 1.6 or SCOPE_RADIUS)
    local reach, style = is_scouting and 130 or SCOPE_RADIUS, { anchor = "center", color = INK, thickness = 1.5 }
    hud.line({ -reach, 0, reach, 0 }, style)
    hud.line({ 0, -reach, 0, reach }, style)
    for step = -3, 3 do
        hud.line({ step * 36, -5, step * 36, 5 }, style)
        hud.line({ -5, step * 36, 5, step * 36 }, style)
    end
end

events.on("view_placed", function(view, dt)
    if not is_leader() or not view.entity or view.mode == "shot" or view.mode == "title" then return end
    local shared = game.player.shared
    local kit, held = shared.kit, shared.held
    motion.age, kick = motion.age + dt, kick * math.exp(-16 * dt)
    if kit and view.is_first_person and not view.entity.dead then
        if kit.scope then
            draw_scope(kit.is_scouting)
        elseif held then
            draw_weapon(view, held, kit, dt)
        end
    end
    for _, enemy in ipairs(shared.marked or {}) do
        if enemy.alive and not enemy.dead then
            hud.polygon({ -6, -12, 6, -12, 0, -2 }, { at = enemy.position + v(0, 1.1, 0), color = "#ff5040" })
        end
    end
end)

return view_model
