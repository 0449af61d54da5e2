local humanoid = require("@std/humanoid")

world.class("figure", { model = humanoid.model({ weapon = { shape = "cone" } }) })

test("options dress a figure and bad ones are named", function()
    local figure = world.spawn("figure")
    test.equal(assert(figure:get_slot("weapon")).parent, "hand_r")
    test.equal(assert(figure:get_slot("band")).visible, false)
    humanoid.set_band(figure, "#ff0000")
    test.equal(assert(figure:get_slot("band")).visible, true)
    humanoid.set_band(figure)
    test.equal(assert(figure:get_slot("band")).visible, false)

    ---@type table<string, any>
    local mistakes = {
        ["no option `shirts`"] = { shirts = "#fff" },
        ["`vest` must be a string"] = { vest = true },
        ["`headwear` must be"] = { headwear = "crown" },
        ["from 0.7 to 1.5"] = { bulk = 0 / 0 },
        ["must be a table"] = "soldier",
    }
    for text, options in pairs(mistakes) do
        test.errors(function() humanoid.model(options) end, text)
    end
end)
