local notes = require("@notes")
local triggers = require("@std/triggers")
local turns = require("@std/turns")

local v = vector.create
world.class("visitor", {})
world.class("thing", {})
for _, what in ipairs({ "entered", "left", "emptied" }) do
    events.on("trigger_" .. what, function(trigger, entity) notes.add(trigger.name, what, entity and entity.name) end)
end

test("triggers filter and tell who comes and goes", function()
    task.wait()
    local hero = world.spawn("thing", { name = "hero", position = v(50, 0, 0) })
    game.players()[1]:possess(hero)
    local red = world.spawn("thing", { name = "red", team = "red", position = v(8, 0, 0) })
    local once = world.spawn("trigger", { name = "once", radius = 3, once = true })
    local lane = world.spawn("trigger", { name = "lane", size = { 20, 4, 2 }, who = "any", only_team = "red" })
    lane.rotation = v(0, math.pi / 2, 0)
    test.equal(lane:wait_enter(0.3), nil)
    red.position = v(0, 0, 8)
    test.equal({ lane:wait_enter(), lane:occupants() }, { red, { red } })
    red.dead = true
    test.equal(lane:wait_empty(1), true)
    notes.expect("lane entered red, lane left red, lane emptied nil")

    for _, x in ipairs({ 0, 50, 0 }) do
        hero.position = v(x, 0, 0)
        task.wait(0.25)
    end
    notes.expect("once entered hero, once left hero, once emptied nil")
    test.equal(once:wait_enter(), hero)
    test.equal({ triggers.wait_near("red", 9), triggers.wait_near("red", 7, { timeout = 0.2 }) }, { hero })
end)

test("triggers pass over the library's own entities", function()
    turns.start({})
    local visitor = world.spawn("visitor", { name = "guest" })
    test.equal(triggers.within("guest", { radius = 5, who = "any" }), { visitor })
    test.errors(function() triggers.within(visitor, { range = 5 }) end, "no option `range`")
end)
