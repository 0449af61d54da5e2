local check = require("@check")

world.class("plant", {})
world.class("berry", { extends = "plant", tags = { "food" } })
world.class("can", {})

local function at(x) return vector.create(x, 0, 0) end

check.play(function()
    local berry, fern = world.spawn("berry", { position = at(3) }), world.spawn("plant", { position = at(1) })
    local can = world.spawn("can", { position = at(2), tags = { "metal", "food" } })
    check.same(world.near(at(0), 9, { tag = "food" }), { can, berry })
    check.same(world.near(at(0), 9, { tag = "food", class = "plant" }), { berry })
    fern.tags, can.tags = "food", { metal = true }
    check.same(world.near(at(0), 9, { tag = "food", limit = 1 }), { fern })
    check.same({ can:has_tag("metal"), can:has_tag("food") }, { true, false })
    check.same(world.near(at(0), 9, { online = false }), {})
    check.fails("did you mean `tag`", function() world.near(at(0), 9, { tags = "food" }) end)
end)
