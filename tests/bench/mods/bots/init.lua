-- Two teams of riflemen who hunt each other over hills strewn with cover, and come back when they die.
local bench = require("@bench")
local humanoid = require("@std/humanoid")
require("@std/ai")
require("@std/life")
require("@std/weapons")

local COUNT, SIZE, CELLS, WALLS = mod.settings.bots, 160, 64, 150
local SECONDS_DEAD = 2

local shots, kills, fighting, samples, metres = 0, 0, 0, 0, 0

---@param x number
---@param z number
---@return number
local function height(x, z) return 1.5 * math.sin(x / 11) * math.cos(z / 13) + math.sin((x + z) / 23) end

local heights = {}
for row = 0, CELLS do
    heights[row + 1] = {}
    for column = 0, CELLS do
        heights[row + 1][column + 1] = height((column / CELLS - 0.5) * SIZE, (row / CELLS - 0.5) * SIZE)
    end
end

local GROUND = { shape = "heightfield", size = vector.create(SIZE, 1, SIZE), heights = heights }
world.class("ground", { body = GROUND, model = { parts = { GROUND }, color = "#7c9458" } })
world.class("wall", { body = { shape = "box" }, model = { shape = "box", color = "#a89c88" } })

---@param team string
---@return vector
local function start_of(team)
    local x, z = (math.random() - 0.5) * 130, (25 + math.random() * 20) * (team == "red" and 1 or -1)
    local ground = vector.create(x, height(x, z), z)
    return (nav.nearest(ground) or ground) + vector.create(0, 1, 0)
end

world.class("bot", {
    components = { "character", "life", "armed", "ai" },
    model = humanoid.model({ headwear = "helmet" }),
    properties = { weapon = "std_rifle", personality = "player", corpse_time = 0 },
    on_spawn = function(self)
        humanoid.set_band(self, self.team == "red" and "#e04030" or "#3080e0")
        self:order({ goal = "hunt" })
    end,
    on_die = function(self)
        kills = kills + 1
        self:after(SECONDS_DEAD, function()
            self:revive(start_of(self.team))
            self:order({ goal = "hunt" })
        end)
    end,
})

events.on("weapon_fired", function() shots = shots + 1 end)

events.on("start", function()
    world.spawn("ground")
    for index = 1, WALLS do
        local x, z = (math.random() - 0.5) * 140, (math.random() - 0.5) * 100
        local shape = { size = vector.create(3 + index % 3, index % 3 == 0 and 5 or 2.4, 0.8) }
        local position, rotation = vector.create(x, height(x, z), z), vector.create(0, math.random() - 0.5, 0)
        world.spawn("wall", { position = position, rotation = rotation, body = shape, model = shape })
    end
    for index = 1, COUNT do
        local team = index % 2 == 0 and "red" or "blue"
        local rotation = vector.create(0, team == "red" and 0 or math.pi, 0)
        world.spawn(
            "bot",
            { team = team, position = start_of(team), rotation = rotation, squad = team .. math.ceil(index / 10) }
        )
    end
end)

timer.every(1, function()
    for _, bot in ipairs(world.all("bot")) do
        samples = samples + 1
        if not bot.dead then metres = metres + vector.magnitude(bot.velocity) end
        if bot.alertness == "alert" then fighting = fighting + 1 end
    end
end)

bench.measure(function(ticks)
    local bot_seconds = COUNT * ticks / 60
    print("shots", shots)
    print("kills", kills)
    print("metres", math.floor(metres))
    print("fighting", fighting / samples)
    assert(world.count("bot") == COUNT, "some bots are gone")
    assert(shots > bot_seconds * 0.5, "the bots hardly shot")
    assert(kills > bot_seconds / 100, "the bots hardly killed")
    assert(metres > bot_seconds, "the bots hardly moved")
    assert(fighting > samples * 0.6, "most bots were not fighting")
end)
