-- The numbers of fire. The data section `std_fire` changes them.

---@class FireSettings
---@field cell number
---@field burn_time number
---@field spread number
---@field reach number
---@field damage number
---@field afterburn number
---@field regrow_time number
---@field max_cells number
---@field max_things number
---@field max_lights number
---@field sound string
local settings = data.get("std_fire", {
    cell = 2.5,
    burn_time = 11,
    spread = 1,
    reach = 40,
    damage = 16,
    afterburn = 2.5,
    regrow_time = 300,
    max_cells = 160,
    max_things = 40,
    max_lights = 6,
    sound = "",
})

for key, range in pairs({ cell = { 1, 10 }, burn_time = { 1, 600 }, max_cells = { 0, 2000 }, max_things = { 0, 500 } }) do
    if not (settings[key] >= range[1] and settings[key] <= range[2]) then
        error(("in the section `std_fire`, `%s` must be from %s to %s"):format(key, range[1], range[2]), 0)
    end
end

return settings
