local notes = require("@notes")
local teams = require("@std/teams")
require("@std/life")

local v = vector.create

world.class("crate", {
    components = { "life" },
    properties = { max_health = 50, armor = 10, team = "red" },
    on_defend = function(_, hit) hit.amount = hit.kind == "melee" and 0 or hit.amount end,
    on_hurt = function(_, _, taken) notes.add("hurt", taken) end,
    on_die = notes.adding("die"),
})
events.on("killed", notes.adding("killed"))

test("damage less armour never heals", function()
    local crate, friend =
        world.spawn("crate"),
        world.spawn("crate", { position = v(3, 0, 0), regeneration = 20, regeneration_delay = 0.5 })
    for _, hit in ipairs({ { amount = 4 }, { amount = -30, kind = "fire" }, { amount = 99, kind = "melee" } }) do
        test.equal(crate:send("damage", hit), 0)
    end
    test.equal(crate:send("damage", { amount = 25 }), 15)
    test.equal(crate:send("damage", { amount = 5, kind = "fire" }), 5)
    teams.set_friendly_fire(0.5)
    test.equal(crate:send("damage", { amount = 30, attacker = friend }), 5)
    test.equal({ crate:send("heal", 999), crate.health }, { 25, 50 })
    notes.expect("hurt 15, hurt 5, hurt 5")
    crate:send("damage", { amount = 500 })
    crate:send("damage", { amount = 500 })
    crate:send("heal", 10)
    notes.expect("hurt 50, die, killed")
    test.equal({ crate.dead, crate.health }, { true, 0 })

    friend:send("damage", { amount = 20 })
    task.wait(0.4)
    test.equal(friend.health, 40)
    task.wait(0.6)
    test.equal(friend.health, 50)
end)
