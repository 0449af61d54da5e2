-- A whole game, with no other mod: `tidelock hopper`. Space keeps the ball off the floor.

input.action("hop", { keys = { "space", "mouse_left" } })

local FLOOR = vector.create(12, 1, 6)
world.class("floor", { body = { size = FLOOR }, model = { size = FLOOR, color = "#c8402c" } })

world.class("ball", {
    body = { kind = "dynamic", shape = "sphere" },
    model = { shape = "sphere", color = "#ffd25a" },
    on_collision = function() mod.shared.hops = 0 end,
})

game.mode("hop", {
    on_start = function()
        mod.shared.hops, mod.shared.best = 0, 0
        world.spawn("floor")
    end,

    on_player_joined = function(player) player:possess(world.spawn("ball", { position = vector.create(0, 4, 0) })) end,

    on_update = function()
        for _, player in ipairs(game.players()) do
            local ball = player.entity
            -- Only a hop from low down counts, so it takes timing.
            if ball and player:pressed("hop") and ball.position.y < 2 and ball.velocity.y < 1 then
                ball.velocity = vector.create(0, 6 + math.random() * 4, 0)
                mod.shared.hops = mod.shared.hops + 1
                mod.shared.best = math.max(mod.shared.best, mod.shared.hops)
            end
        end
    end,
})
