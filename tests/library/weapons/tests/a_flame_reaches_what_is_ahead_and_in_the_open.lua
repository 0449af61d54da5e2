local bot = require("./_bot")

local v = vector.create

world.class("bush", { on_ignite = function(self) self.is_lit = true end })

test("a flame reaches what is ahead and in the open", function()
    world.spawn("floor")
    local e = bot(0, 0, { weapon = "std_flamer" })
    local bushes = {}
    for index, place in ipairs({ v(-1, 2, -5), v(1.2, 2, -6), v(0, 2, -14), v(0, 2, 3) }) do
        bushes[index] = world.spawn("bush", { position = place, is_lit = false })
    end
    world.spawn("floor", { position = v(1, 2, -4), body = { size = v(1, 3, 0.2) } })
    e.intent.fire = true
    task.wait(0.6)
    test.equal(
        { bushes[1].is_lit, bushes[2].is_lit, bushes[3].is_lit, bushes[4].is_lit },
        { true, false, false, false }
    )
end)
