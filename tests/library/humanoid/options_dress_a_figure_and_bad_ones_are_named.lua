local check = require("@check")
local humanoid = require("@std/humanoid")

world.class("figure", { model = humanoid.model({ weapon = { shape = "cone" } }) })

check.play(function()
    local figure = world.spawn("figure")
    check.same(assert(figure:get_slot("weapon")).parent, "hand_r")
    check.same(assert(figure:get_slot("band")).visible, false)
    humanoid.set_band(figure, "#ff0000")
    check.same(assert(figure:get_slot("band")).visible, true)
    humanoid.set_band(figure)
    check.same(assert(figure:get_slot("band")).visible, false)

    ---@type table<string, any>
    local mistakes = {
        ["no option `shirts`"] = { shirts = "#fff" },
        ["`vest` must be a string"] = { vest = true },
        ["`headwear` must be"] = { headwear = "crown" },
        ["from 0.7 to 1.5"] = { bulk = 0 / 0 },
        ["must be a table"] = "soldier",
    }
    for text, options in pairs(mistakes) do
        check.fails(text, function() humanoid.model(options) end)
    end
end)
