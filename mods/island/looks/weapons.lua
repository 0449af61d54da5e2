-- The models of weapons. Each has its grip at the origin, and points along -Z.

local v = vector.create

local weapons = {}

---Where each one's shot comes out.
weapons.MUZZLES = {
    pistol = v(0, 0.075, -0.18),
    rifle = v(0, 0.075, -0.62),
    shotgun = v(0, 0.088, -0.6),
    sniper_rifle = v(0, 0.088, -0.86),
    flamethrower = v(0, 0.075, -0.62),
    launcher = v(0, 0.11, -0.74),
    mortar = v(0, 0.205, -0.52),
    mounted_gun = v(0, 0.05, -1.22),
    bow = v(0, 0.04, -0.05),
}

---Returns one of those with a muzzle, or a `machete`, `grenade`, `remote_charge`, `rocket` or `arrow`. It is one slot.
---@param name string
---@return Model
function weapons.model(name) return { file = "models/" .. name .. ".glb" } end

---Returns a weapon with the hero's arms, for a first-person view.
---@param name string
---@return Model
function weapons.in_hands(name)
    local parts = { weapons.model(name), { file = "models/right_arm.glb" } }
    local muzzle = weapons.MUZZLES[name]
    if muzzle and muzzle.z < -0.5 and name ~= "mounted_gun" then
        parts[3] = { file = "models/left_arm.glb", offset = v(0, muzzle.y - 0.06, -0.3) }
    end
    return { parts = parts }
end

---Returns a gun, in the slot `gun`, on a tripod whose feet are 1.2 m below the origin.
---@return Model
function weapons.emplacement()
    return { parts = { { file = "models/tripod.glb" }, { name = "gun", file = "models/mounted_gun.glb" } } }
end

return weapons
