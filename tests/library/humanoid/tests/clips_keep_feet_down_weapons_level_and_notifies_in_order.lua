local notes = require("@notes")
local humanoid = require("@std/humanoid")

local v = vector.create
local MARKS = {
    { name = "muzzle", parent = "weapon", offset = v(0, 0, -1) },
    { name = "heel_l", parent = "shin_l", offset = v(0, -0.47, 0.09) },
    { name = "toe_l", parent = "shin_l", offset = v(0, -0.47, -0.17) },
    { name = "heel_r", parent = "shin_r", offset = v(0, -0.47, 0.09) },
    { name = "toe_r", parent = "shin_r", offset = v(0, -0.47, -0.17) },
}

world.class("figure", {
    model = humanoid.model({ parts = MARKS }),
    on_strike = notes.adding("strike"),
    on_combo = notes.adding("combo"),
    on_drawn = notes.adding("drawn"),
    on_release = notes.adding("release"),
})

test("clips keep feet down weapons level and notifies in order", function()
    local figure = world.spawn("figure")
    local function height(bone) return figure:bone(bone).y end
    figure:play("aim", { layer = "arms", mask = "torso", fade = 0 })
    for _, clip in ipairs({ "idle", "walk", "crouch", "crouch_walk" }) do
        figure:play(clip, { fade = 0 })
        for _ = 1, 5 do
            task.wait(0.1)
            test.near(math.min(height("heel_l"), height("toe_l"), height("heel_r"), height("toe_r")), -0.9, 0.08)
            test.near(figure:bone("muzzle") - figure:bone("weapon"), v(0, 0, -1), 0.1)
        end
    end
    for _, clip in ipairs({ "melee_1", "melee_2", "melee_3", "throw", "bow_draw", "bow_release" }) do
        figure:play(clip, { layer = "arms", mask = "torso" })
        task.wait(figure:clip_length(clip))
    end
    notes.expect("strike, combo, strike, combo, strike, combo, release, drawn, release")
end)
