-- 5,000 cubes, each turned its own way, in two layers, which fill the picture of client.lua's camera.
local COLUMNS, ROWS = 66, 38

world.class("cube", { model = { size = vector.create(0.9, 0.9, 0.9), color = "#c08040" } })

events.on("start", function()
    for index = 0, 4999 do
        local layer, place = index % 2, math.floor(index / 2)
        local x, y = place % COLUMNS - COLUMNS / 2, math.floor(place / COLUMNS) - ROWS / 2
        world.spawn("cube", {
            position = vector.create(x + layer / 2, y + layer / 2, -layer),
            rotation = vector.create(math.random() * 3, math.random() * 3, 0),
            model = { color = string.format("#%06x", math.random(0x404040, 0xffffff)) },
        })
    end
end)
