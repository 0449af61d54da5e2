local notes = require("@notes")
local storms = require("@std/storms")
local v = vector.create

world.class("roof", { body = { size = v(4, 0.2, 4) } })
world.class("walker", {
    properties = { fears_storms = true, harm = 0 },
    on_damage = function(self, hit) self.harm = self.harm + (hit.kind == "storm" and hit.amount or 0) end,
})
for _, name in ipairs({ "storm_warning", "storm_started", "storm_ended" }) do
    events.on(name, notes.adding(name))
end

test("a storm warns and harms only the unsheltered", function()
    world.spawn("roof", { position = v(10, 3, 0) })
    world.spawn("shelter", { position = v(22, 0, 0) })
    local outside, inside = world.spawn("walker"), {}
    for index = 1, 3 do
        inside[index] = world.spawn("walker", { position = v(index * 10, 0, 0), sheltered = index == 3 })
    end
    test.errors(function() storms.start({ harm = 1 }) end, "no option `harm`")
    storms.start({ warning = 2, duration = 4, damage = 5 })
    task.wait(1.5)
    test.equal({ outside.harm, storms.phase() }, { 0, "warning", 0.5 })
    task.wait(2.55)
    local late = world.spawn("walker", { position = v(-10, 0, 0) })
    assert(game.players()[1].shared.storm.phase == "raging" and weather.rain > 0.6)
    task.wait(3)
    test.equal({ outside.harm, late.harm, inside[1].harm, inside[2].harm, inside[3].harm }, { 20, 10, 0, 0, 0 })
    notes.expect("storm_warning, storm_started, storm_ended")
    assert(not storms.phase() and not game.players()[1].shared.storm)
end)
