local notes = require("@notes")
local turns = require("@std/turns")
local props = require("@props")
require("@std/character")
require("@std/life")

local v = vector.create

world.class("fighter", {
    components = { "character", "life" },
    on_turn = function(self) notes.add(self.name) end,
    on_update = function(self)
        if self.intent.fire and not self.was_firing then notes.add("bang") end
        self.was_firing = self.intent.fire
        if self.name == "runner" then self:move_toward(v(0, 0, 1)) end
        if self.name == "gunner" then self.intent.fire = true end
    end,
})
events.on("fight_ended", notes.adding("over"))

test("go by initiative and are paid for in points", function()
    props.block(v(0, -0.5, 0), v(80, 1, 80))
    local function fighter(name, x, team, initiative)
        return world.spawn("fighter", { name = name, position = v(x, 0.91, 0), team = team, initiative = initiative })
    end
    local gunner, runner, idler =
        fighter("gunner", 0, "red", 20), fighter("runner", 5, "blue", 30), fighter("idler", 9, "blue", 1)
    runner.max_action_points = 2
    local fight = turns.start({ gunner, runner })
    turns.join(fight, idler)
    assert(gunner.fighting and not turns.spend(gunner, 1))
    while fight.current ~= idler do
        task.wait(0.1)
    end
    notes.expect("runner, gunner, bang, bang, idler")
    test.near(runner.position.z, 4.1, 0.3)
    assert(turns.spend(idler, 4) and not turns.spend(idler, 4))
    task.wait(1.6)
    test.equal({ fight.round, fight.current }, { 2, runner })
    gunner:kill()
    test.ticks(3)
    notes.expect("runner, over")
    assert(not (fight.alive or runner.fighting or idler.locked or idler.fight))
end)
