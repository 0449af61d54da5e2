local check = require("@check")

local function in_second_tick(word)
    return function()
        if game.tick == 2 then check.note(word) end
    end
end

world.class("zone", { body = { kind = "trigger" }, on_trigger_enter = check.noting("trigger") })
world.class("crate", { body = { kind = "dynamic" } })
world.class("mover", {
    on_update = function(self)
        if game.tick == 2 then check.note("update", self.position.x) end
    end,
    on_post_update = function(self)
        if game.tick == 2 then check.note("post", self.position.x) end
    end,
})
game.mode("only", {
    on_start = check.noting("on_start"),
    on_update = in_second_tick("mode"),
    on_post_update = in_second_tick("mode post"),
})
events.on("start", check.noting("start"))
events.on("tick", in_second_tick("tick"))

check.play(function()
    world.spawn("mover", { velocity = vector.create(60, 0, 0) })
    world.spawn("zone")
    timer.after(2 / 60, function()
        check.note("timer")
        world.spawn("crate")
    end)
    check.ticks(3)
    check.noted("start, on_start, timer, mode, tick, update 1, trigger, post 2, mode post")
end)
