local check = require("@check")
local teams = require("@std/teams")
require("@std/life")

local v = vector.create

world.class("crate", {
    components = { "life" },
    properties = { max_health = 50, armour = 10, team = "red" },
    on_defend = function(_, hit) hit.amount = hit.kind == "melee" and 0 or hit.amount end,
    on_hurt = function(_, _, taken) check.note("hurt", taken) end,
    on_die = check.noting("die"),
})
events.on("killed", check.noting("killed"))

check.play(function()
    local crate, friend =
        world.spawn("crate"),
        world.spawn("crate", { position = v(3, 0, 0), regeneration = 20, regeneration_delay = 0.5 })
    for _, hit in ipairs({ { amount = 4 }, { amount = -30, kind = "fire" }, { amount = 99, kind = "melee" } }) do
        check.same(crate:send("damage", hit), 0)
    end
    check.same(crate:send("damage", { amount = 25 }), 15)
    check.same(crate:send("damage", { amount = 5, kind = "fire" }), 5)
    teams.set_friendly_fire(0.5)
    check.same(crate:send("damage", { amount = 30, attacker = friend }), 5)
    check.same({ crate:send("heal", 999), crate.health }, { 25, 50 })
    check.noted("hurt 15, hurt 5, hurt 5")
    crate:send("damage", { amount = 500 })
    crate:send("damage", { amount = 500 })
    crate:send("heal", 10)
    check.noted("hurt 50, die, killed")
    check.same({ crate.dead, crate.health }, { true, 0 })

    friend:send("damage", { amount = 20 })
    task.wait(0.4)
    check.same(friend.health, 40)
    task.wait(0.6)
    check.same(friend.health, 50)
end)
