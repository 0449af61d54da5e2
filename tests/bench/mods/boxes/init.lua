-- Boxes that fall, and count what they hit. host/sim/examples/bare_rapier.rs has the same scenes.
local bench = require("@bench")

local COUNT = 2000

world.class("floor", { body = { size = vector.create(200, 1, 200) } })
world.class("box", {
    properties = { hits = 0 },
    body = { kind = "dynamic" },
    on_collision = function(self) self.hits = self.hits + 1 end,
})

---@type table<string, fun(index: integer): vector>
local places = {
    -- Each is out of line with the one below, so that the stacks topple.
    heap = function(index)
        local column, row, layer = index % 10, math.floor(index / 10) % 10, math.floor(index / 100)
        return vector.create(column * 2 + index * 7 % 13 / 16, 2 + layer * 1.5, row * 2 + index * 5 % 11 / 16)
    end,
    -- Each falls alone, and the last lands after five seconds.
    rain = function(index)
        return vector.create(index % 45 * 2, 2 + index * 37 % COUNT / 16, math.floor(index / 45) * 2)
    end,
}

events.on("start", function()
    world.spawn("floor", { position = vector.create(0, -0.5, 0) })
    for index = 0, COUNT - 1 do
        world.spawn("box", { position = places[mod.settings.scene](index) })
    end
end)

events.on("tick", function()
    if game.tick ~= bench.first_tick + bench.ticks then return end
    local hits, height = 0, 0
    for _, box in ipairs(world.all("box")) do
        hits, height = hits + box.hits, height + box.position.y
    end
    print("hits", hits)
    print("height", height / COUNT)
end)

bench.measure(function() assert(world.count("box") == COUNT, "some boxes are gone") end)
