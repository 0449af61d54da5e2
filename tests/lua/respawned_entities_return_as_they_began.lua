local check = require("@check")
local respawn = require("@std/respawn")

local v = vector.create

world.class("eye", {})
world.class("crate", {})
world.class("medkit", { components = { "respawns" }, properties = { respawn_delay = 0.1, doses = { 5, 5 } } })
data.add("red_crate", { class = "crate", paint = "red" })
game.mode("arena", {})

check.play(function()
    world.add_observer(world.spawn("eye"))
    local kit = world.spawn("medkit", { name = "kit", position = v(5000, 0, 0), rotation = v(0, 1, 0), heals = 40 })
    for _ = 1, 2 do
        kit.position, kit.heals, kit.doses[1] = v(6000, 0, 0), 0, 0
        kit:destroy()
        check.ticks(6)
        assert(not world.find("kit") and world.count("pending_respawn") == 1)
        check.ticks(1)
        kit = assert(world.find("kit"))
        check.same({ kit.position, kit.heals, kit.doses, kit.online }, { v(5000, 0, 0), 40, { 5, 5 }, false })
        check.near(kit.rotation, v(0, 1, 0))
    end
    respawn.disable(kit)
    kit:destroy()
    check.same(world.count("pending_respawn"), 0)

    local crate = world.spawn("crate")
    check.fails("must be seconds", function() respawn.enable(crate, -1) end)
    respawn.enable(crate, 0.05, "red_crate")
    crate:destroy()
    check.ticks(4)
    check.same(world.all("crate")[1].paint, "red")

    -- Neither the dead nor the living follow the game into another mode.
    world.spawn("medkit"):destroy()
    game.set_mode("arena")
    check.ticks(10)
    check.same(world.count(), 0)
end)
