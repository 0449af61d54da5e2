local check = require("@check")

world.class("cell", {
    on_update = function(self)
        check.note(self.name)
        if self.prey then self.prey:destroy() end
        self:destroy()
        world.spawn("cell", { name = self.child, child = "later" })
    end,
})

check.play(function()
    local hunter = world.spawn("cell", { name = "hunter", child = "cub" })
    hunter.prey = world.spawn("cell", { name = "prey" })
    world.spawn("cell", { name = "other", child = "pup" })
    check.ticks(3)
    check.noted("hunter, other, cub, pup")
end)
