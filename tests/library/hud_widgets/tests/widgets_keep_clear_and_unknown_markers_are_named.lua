local players = require("@std/players")
require("@std/hud")

local v = vector.create
world.class("floor", { body = { size = v(20, 1, 20) } })
world.class("thing", {})

local report
net.on("drawn", function() end)
net.on("reported", function(_, tops, warnings) report = { tops = tops, warnings = warnings } end)

---Returns where the client's widgets are, and what it has warned of.
---@return table
local function ask_client()
    world.spawn("floor", { position = v(0, -0.5, 0) })
    players.spawn(test.player())
    task.wait(0.6)
    test.player():send("report")
    return test.wait_until(function() return report end)
end

test("widgets keep clear of those added before them", function()
    -- The minimap ends at 188, and the health begins at 652.
    test.equal(ask_client().tops, { a_clock = 194, b_score = 230, c_badge = 24, d_stamina = 616, e_hint = 345 })
end)

test("a marker of an unknown kind gets one warning", function()
    for _, kind in ipairs({ "shop", "objective", "well", "shpo", "shpo" }) do
        world.spawn("thing", { marker = kind })
    end
    local warnings = ask_client().warnings
    test.equal(#warnings, 1)
    assert(warnings[1]:find("no kind of marker `shpo`.*shop"), warnings[1])
end)
