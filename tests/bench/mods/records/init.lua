-- The same records as the peer serializes, in a variable.
local TAGS = { "guard", "hostile", "merchant", "quest", "undead" }
local records = {}

events.on("start", function()
    for i = 1, mod.settings.count do
        records[i] = {
            id = i,
            name = "npc_" .. i,
            pos = { x = math.random() * 1000, y = math.random() * 1000, z = math.random() * 1000 },
            hp = math.random(100),
            tags = { TAGS[i % 5 + 1], TAGS[(i + 2) % 5 + 1] },
        }
    end
end)

events.on("save_state", function(data) data.records = mod.settings.sidecar and records or nil end)

events.on("load_state", function(data)
    local loaded = mod.settings.sidecar and data.records or records
    assert(#loaded == mod.settings.count and loaded[#loaded].name == "npc_" .. #loaded, "records were lost")
end)
