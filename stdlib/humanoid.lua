-- A human figure made of shapes, with the bones and clips that the rest of the library plays.

local v = vector.create

---What a figure wears. Colours are `#rgb` or `#rrggbb`.
---@class HumanoidOptions
---@field skin? string
---@field hair? string
---@field shirt? string
---@field trousers? string
---@field boots? string
---@field gloves? string # Bare hands by default.
---@field sleeves? string # The forearms; as the shirt by default.
---@field vest? string # None by default, as with the next three.
---@field pack? string
---@field beard? string
---@field band? string # A team's colour, around the chest.
---@field headwear? "hair"|"helmet"|"cap"|"beret"|"hat"|"hood"|"none"
---@field headwear_color? string
---@field bulk? number # A factor on its width, from 0.7 to 1.5.
---@field weapon? Slot # What it holds.
---@field parts? Slot[] # Further slots, which may hang from its bones.

local humanoid = {}

-- Metres beyond which a figure has no face, no gear, and no arms or knees.
local FACE, GEAR, LIMBS = 22, 50, 110
local DARK = "#26221f"

local DEFAULTS = {
    skin = "#dba47c",
    hair = "#4a3222",
    shirt = "#5b7fa6",
    trousers = "#4b4a48",
    boots = "#3a2c22",
    headwear = "hair",
    headwear_color = "#59633f",
    bulk = 1,
}
local EXTRAS = { gloves = "", sleeves = "", vest = "", pack = "", beard = "", band = "", weapon = {}, parts = {} }

---@return Slot
local function box(parent, color, size, offset, far)
    return { parent = parent, color = color, size = size, offset = offset, far = far }
end

---An ellipsoid, or a round `shape`, that fills a box on the head.
---@return Slot
local function round(shape, color, size, offset, far)
    local height = shape ~= "sphere" and 1 or nil
    return { parent = "head", shape = shape, height = height, color = color, scale = size, offset = offset, far = far }
end

---@type table<string, fun(color: string, hair: string): Slot[]>
local HEADWEAR = {
    none = function() return {} end,
    hair = function(_, hair)
        return {
            box("head", hair, v(0.235, 0.075, 0.245), v(0, 0.275, 0), LIMBS),
            box("head", hair, v(0.23, 0.15, 0.11), v(0, 0.175, 0.07), GEAR),
        }
    end,
    helmet = function(color)
        return {
            round("sphere", color, v(0.33, 0.21, 0.35), v(0, 0.25, 0.005), LIMBS),
            box("head", color, v(0.27, 0.1, 0.16), v(0, 0.185, 0.06), GEAR),
        }
    end,
    cap = function(color, hair)
        return {
            box("head", color, v(0.24, 0.085, 0.25), v(0, 0.275, 0), LIMBS),
            box("head", color, v(0.2, 0.02, 0.11), v(0, 0.24, -0.17), GEAR),
            box("head", hair, v(0.225, 0.11, 0.1), v(0, 0.18, 0.07), GEAR),
        }
    end,
    beret = function(color, hair)
        local crown = round("sphere", color, v(0.33, 0.11, 0.31), v(0.02, 0.29, 0), LIMBS)
        crown.rotation = v(0, 0, -0.2)
        return { crown, box("head", hair, v(0.225, 0.14, 0.11), v(0, 0.195, 0.065), GEAR) }
    end,
    hat = function(color)
        return {
            round("cylinder", color, v(0.46, 0.02, 0.46), v(0, 0.25, 0), LIMBS),
            round("cylinder", color, v(0.29, 0.1, 0.3), v(0, 0.3, 0), LIMBS),
        }
    end,
    hood = function(color)
        return {
            box("head", color, v(0.27, 0.29, 0.22), v(0, 0.155, 0.04), LIMBS),
            box("head", color, v(0.25, 0.06, 0.12), v(0, 0.28, -0.09), GEAR),
        }
    end,
}

---@param options HumanoidOptions
---@return table
local function complete(options)
    if type(options) ~= "table" then error("a humanoid's options must be a table, not a " .. type(options), 3) end
    local look = table.clone(DEFAULTS)
    for key, value in pairs(options) do
        local like = DEFAULTS[key] or EXTRAS[key]
        if not like then error("a humanoid has no option `" .. tostring(key) .. "`", 3) end
        if type(value) ~= type(like) then error("a humanoid's `" .. key .. "` must be a " .. type(like), 3) end
        look[key] = value
    end
    if not HEADWEAR[look.headwear] then
        error("a humanoid's `headwear` must be hair, helmet, cap, beret, hat, hood or none", 3)
    end
    local is_human = look.bulk >= 0.7 and look.bulk <= 1.5
    if not is_human then error("a humanoid's `bulk` must be from 0.7 to 1.5", 3) end
    return look
end

---@param look table
---@return Slot[]
local function trunk(look)
    local wide = v(look.bulk, 1, look.bulk)
    local band = box("torso", look.band or "#fff", v(0.41, 0.08, 0.3) * wide, v(0, 0.3, 0))
    band.name, band.visible = "band", look.band ~= nil
    return {
        { name = "hips", offset = v(0, 0.04, 0) },
        box("hips", look.trousers, v(0.33, 0.19, 0.21) * wide, v(0, -0.01, 0), LIMBS),
        box("hips", look.boots, v(0.345, 0.05, 0.225) * wide, v(0, 0.07, 0), GEAR),
        { name = "torso", parent = "hips", offset = v(0, 0.08, 0) },
        box("torso", look.shirt, v(0.31, 0.2, 0.2) * wide, v(0, 0.08, 0)),
        box("torso", look.shirt, v(0.38, 0.28, 0.235) * wide, v(0, 0.31, 0)),
        band,
        { name = "head", parent = "torso", offset = v(0, 0.47, 0) },
        box("head", look.skin, v(0.1, 0.09, 0.1), v(0, 0.01, 0.01), LIMBS),
        box("head", look.skin, v(0.21, 0.235, 0.22), v(0, 0.155, 0)),
        box("head", DARK, v(0.03, 0.035, 0.01), v(-0.05, 0.175, -0.11), FACE),
        box("head", DARK, v(0.03, 0.035, 0.01), v(0.05, 0.175, -0.11), FACE),
        box("head", look.skin, v(0.035, 0.055, 0.04), v(0, 0.135, -0.12), FACE),
    }
end

---@param look table
---@param side string
---@param sign number
---@return Slot[]
local function limbs(look, side, sign)
    local arm, forearm, hand = "arm" .. side, "forearm" .. side, "hand" .. side
    local thigh, shin, wide = "thigh" .. side, "shin" .. side, v(look.bulk, 1, look.bulk)
    return {
        { name = arm, parent = "torso", offset = v(sign * 0.24 * look.bulk, 0.38, 0) },
        box(arm, look.shirt, v(0.115, 0.35, 0.13) * wide, v(0, -0.115, 0), LIMBS),
        { name = forearm, parent = arm, offset = v(0, -0.28, 0) },
        box(forearm, look.sleeves or look.shirt, v(0.095, 0.27, 0.105) * wide, v(0, -0.105, 0), LIMBS),
        { name = hand, parent = forearm, offset = v(0, -0.28, 0) },
        -- The fist is the forearm's, so that a wrist which turns a weapon does not show.
        box(forearm, look.gloves or look.skin, v(0.08, 0.1, 0.09), v(0, -0.285, 0), LIMBS),
        { name = thigh, parent = "hips", offset = v(sign * 0.095 * look.bulk, -0.04, 0) },
        box(thigh, look.trousers, v(0.16, 0.46, 0.18) * wide, v(0, -0.215, 0), LIMBS),
        { name = shin, parent = thigh, offset = v(0, -0.43, 0) },
        box(shin, look.trousers, v(0.135, 0.39, 0.15) * wide, v(0, -0.165, 0.005), LIMBS),
        box(shin, look.boots, v(0.145, 0.13, 0.26), v(0, -0.405, -0.04), LIMBS),
        { parent = thigh, color = look.trousers, size = v(0.18, 0.95, 0.2), offset = v(0, -0.42, 0), near = LIMBS },
    }
end

---@param look table
---@return Slot[]
local function gear(look)
    local parts, wide = HEADWEAR[look.headwear](look.headwear_color, look.hair), v(look.bulk, 1, look.bulk)
    if look.beard then table.insert(parts, box("head", look.beard, v(0.22, 0.09, 0.12), v(0, 0.06, -0.06), GEAR)) end
    if look.vest then
        table.insert(parts, box("torso", look.vest, v(0.34, 0.36, 0.275) * wide, v(0, 0.23, 0), LIMBS))
        table.insert(parts, box("torso", look.boots, v(0.26, 0.1, 0.06) * wide, v(0, 0.13, -0.15) * wide, GEAR))
    end
    if look.pack then
        table.insert(parts, box("torso", look.pack, v(0.29, 0.34, 0.17), v(0, 0.23, 0.2) * wide, LIMBS))
        table.insert(parts, box("torso", look.boots, v(0.35, 0.09, 0.11), v(0, 0.44, 0.2) * wide, GEAR))
    end
    local weapon = table.clone(look.weapon or {})
    weapon.name, weapon.parent = "weapon", "hand_r"
    table.insert(parts, weapon)
    return parts
end

---Returns the model of a figure 1.8 m tall, centred on its entity and facing -Z.
---@param options? HumanoidOptions
---@return Model
function humanoid.model(options)
    local look, parts = complete(options or {}), {}
    for _, group in ipairs({ trunk(look), limbs(look, "_l", -1), limbs(look, "_r", 1), gear(look), look.parts }) do
        table.move(group, 1, #group, #parts + 1, parts)
    end
    return { clips = "@std/humanoid/clips.toml", animation = "idle", parts = parts }
end

---Gives a figure the band of a team, or with no colour takes it off.
---@param entity Entity
---@param color? string
function humanoid.set_band(entity, color)
    if entity:get_slot("band") then entity:set_slot("band", { color = color, visible = color ~= nil }) end
end

return humanoid
