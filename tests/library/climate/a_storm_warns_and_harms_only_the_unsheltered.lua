local check = require("@check")
local storms = require("@std/storms")
local v = vector.create

world.class("roof", { body = { size = v(4, 0.2, 4) } })
world.class("walker", {
    properties = { fears_storms = true, harm = 0 },
    on_damage = function(self, hit) self.harm = self.harm + (hit.kind == "storm" and hit.amount or 0) end,
})
for _, name in ipairs({ "storm_warning", "storm_started", "storm_ended" }) do
    events.on(name, check.noting(name))
end

check.play(function()
    world.spawn("roof", { position = v(10, 3, 0) })
    world.spawn("shelter", { position = v(22, 0, 0) })
    local outside, inside = world.spawn("walker"), {}
    for index = 1, 3 do
        inside[index] = world.spawn("walker", { position = v(index * 10, 0, 0), sheltered = index == 3 })
    end
    check.fails("no option `harm`", function() storms.start({ harm = 1 }) end)
    storms.start({ warning = 2, duration = 4, damage = 5 })
    task.wait(1.5)
    check.same({ outside.harm, storms.phase() }, { 0, "warning", 0.5 })
    task.wait(2.55)
    local late = world.spawn("walker", { position = v(-10, 0, 0) })
    assert(game.players()[1].shared.storm.phase == "raging" and weather.rain > 0.6)
    task.wait(3)
    check.same({ outside.harm, late.harm, inside[1].harm, inside[2].harm, inside[3].harm }, { 20, 10, 0, 0, 0 })
    check.noted("storm_warning, storm_started, storm_ended")
    assert(not storms.phase() and not game.players()[1].shared.storm)
end)
