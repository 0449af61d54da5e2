local notes = require("@notes")
require("@std/fire")
local v = vector.create

world.class("floor", { body = { size = v(100, 2, 100) } })
world.class("hut", {
    components = { "flammable" },
    burn_time = 12,
    fire_size = v(4, 3, 4),
    model = { name = "hull", size = v(4, 3, 4), color = "#806040" },
})
world.class("dummy", {
    properties = { health = 1000 },
    on_damage = function(self, hit)
        self.health, self.last_hit = self.health - hit.amount, hit
    end,
})
events.on("caught_fire", function(thing, attacker) notes.add(thing.name, attacker.name) end)

test("things catch from each other and people are hurt", function()
    world.spawn("floor", { position = v(0, -1, 0) })
    local arsonist = world.spawn("dummy", { name = "arsonist", position = v(0, 1, 6) })
    local sleeper = world.spawn("dummy", { position = v(-1, 1, 0) })
    local first = world.spawn("hut", { name = "first", position = v(0, 1.5, 0) })
    local second = world.spawn("hut", { name = "second", position = v(5, 1.5, 0), burn_away = true })
    local far = world.spawn("hut", { name = "far", position = v(0, 1.5, -12) })
    first:send("ignite", arsonist)
    repeat
        task.wait(0.5)
    until not second.alive
    notes.expect("first arsonist, second arsonist")
    assert(first.burnt and not first.burning and not far.burnt and world.count("std_ash") == 1)
    assert(first:get_slot("hull").color ~= "#806040")
    test.near(sleeper.health, 1000 - 16 * 11, 25)
    assert(sleeper.last_hit.kind == "fire" and sleeper.last_hit.attacker == arsonist and arsonist.health == 1000)
    first:send("ignite", arsonist)
    assert(not first.burning)
end)
