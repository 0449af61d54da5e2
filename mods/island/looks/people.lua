-- The models of people. Each function takes further options of `humanoid.model`, such as a team's `band`.

local humanoid = require("@std/humanoid")

---@param look HumanoidOptions
---@return fun(options?: HumanoidOptions): Model
local function dressed(look)
    return function(options)
        local all = table.clone(look)
        for key, value in pairs(options or {}) do
            all[key] = value
        end
        return humanoid.model(all)
    end
end

local people = {
    hero = dressed({
        shirt = "#3f86b0",
        sleeves = "#dba47c",
        trousers = "#8a7858",
        pack = "#c8862c",
        gloves = "#3a2c22",
    }),
    soldier = dressed({
        shirt = "#a83a2c",
        trousers = "#44463e",
        vest = "#33362f",
        headwear = "helmet",
        headwear_color = "#4a4e44",
    }),
    heavy = dressed({
        shirt = "#7c2a22",
        trousers = "#2e3034",
        vest = "#5c646c",
        pack = "#c43c2c",
        gloves = "#222",
        beard = "#222",
        headwear = "helmet",
        headwear_color = "#2e3034",
        bulk = 1.3,
    }),
    archer = dressed({
        skin = "#b47c54",
        shirt = "#5c5238",
        trousers = "#44463e",
        pack = "#6a4a32",
        headwear = "hood",
        headwear_color = "#a83a2c",
        bulk = 0.92,
    }),
    officer = dressed({
        shirt = "#2e3034",
        trousers = "#2e3034",
        hair = "#aaa",
        band = "#e0b030",
        headwear = "beret",
        headwear_color = "#c8302c",
    }),
    trader = dressed({
        shirt = "#f0e9da",
        vest = "#7a4a8c",
        beard = "#999",
        headwear = "hat",
        headwear_color = "#5c4230",
        bulk = 1.2,
    }),
    medic = dressed({ skin = "#8c5a3c", hair = "#1c1816", shirt = "#f0f0ea", trousers = "#5c8878", band = "#2cb868" }),
}

local VILLAGERS = {
    dressed({ shirt = "#e8c040", trousers = "#3c5872", headwear = "hat", headwear_color = "#dcc080", beard = "#ddd" }),
    dressed({ skin = "#8c5a3c", hair = "#1c1816", shirt = "#58a078", sleeves = "#8c5a3c", bulk = 0.9 }),
    dressed({ shirt = "#f0e9da", trousers = "#6a4a32", headwear = "cap", headwear_color = "#35587c" }),
    dressed({ skin = "#ecc0a0", hair = "#b85c28", shirt = "#8c78b8", sleeves = "#ecc0a0", bulk = 0.88 }),
}

---Returns one of four villagers.
---@param number? integer
---@return Model
function people.villager(number) return VILLAGERS[((number or 1) - 1) % #VILLAGERS + 1]() end

return people
