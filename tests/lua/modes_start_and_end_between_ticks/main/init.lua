local check = require("@check")

local rounds = 0

world.class("thing", { on_destroy = check.noting("destroyed") })
game.mode("lobby", {
    on_start = function()
        rounds = rounds + 1
        world.spawn("thing")
    end,
    run = function()
        while true do
            check.ticks(1)
            check.note("run")
        end
    end,
    on_post_update = function() check.note("post", world.count()) end,
    on_end = function() check.note("end", world.count()) end,
    on_player_joined = function(player) check.note("joined", player.id) end,
})
game.mode("match", { extends = "lobby", run = false, on_post_update = false })
game.patch("lobby", {
    wrap = {
        on_start = function(inner)
            check.note("start", game.current_mode)
            inner()
        end,
    },
})

check.play(function()
    check.ticks(2)
    check.noted("start main:lobby, joined 1, run, post 1")
    check.fails("did you mean `main:match`", function() game.set_mode("macth") end)
    game.set_mode("match")
    check.same(game.current_mode, "main:lobby")
    check.ticks(2)
    check.noted("run, post 1, end 1, destroyed, start main:match, joined 1")
    check.same({ rounds, world.count(), game.current_mode }, { 2, 1, "main:match" })
end)
