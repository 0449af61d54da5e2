local check = require("@check")

world.class("post", {})
world.class("rock", { body = { kind = "static" } })

local function at(x) return vector.create(x, 0, 0) end

check.play(function()
    local far, close = world.spawn("post", { position = at(9) }), world.spawn("post", { position = at(-1) })
    local rock = world.spawn("rock", { position = at(4) })
    check.same(world.near(at(0), 10), { close, rock, far })
    check.same(world.near(at(0), math.huge, "post"), { close, far })
    check.same({ world.near(at(0), 5), world.near(at(0), -1) }, { { close, rock }, {} })

    check.ticks(1)
    far.position = at(500)
    check.same({ far.position, world.near(at(500), 1), world.near(at(9), 1) }, { at(500), {}, { far } })
    check.ticks(1)
    check.same({ world.near(at(500), 1), world.near(at(9), 1) }, { { far }, {} })
    far:teleport(at(-70))
    check.same({ world.near(at(500), 1), world.near(at(-70), 1) }, { {}, { far } })
end)
