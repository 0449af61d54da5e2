local check = require("@check")

local function note_name(self) check.note(self.name) end
world.class("low", { priority = -1, on_update = note_name })
world.class("usual", { on_update = note_name })
world.class("high", { priority = 5, on_update = note_name })
world.class("heir", { extends = "high" })

check.play(function()
    local gone = world.spawn("usual")
    for index, class in ipairs({ "low", "usual", "heir", "high" }) do
        world.spawn(class, { name = class .. index })
    end
    gone:destroy()
    check.ticks(2)
    check.noted("high4, heir3, usual2, low1")
    world.spawn("usual", { name = "usual5" })
    check.ticks(1)
    check.noted("high4, heir3, usual2, usual5, low1")
end)
