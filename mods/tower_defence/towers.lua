-- Towers shoot at whichever creep in range has come farthest. All players build from one purse.
local board = require("./board")

local towers, v = {}, vector.create
local HEAD = v(0, 0.55, 0)

world.class("tower", {
    properties = { level = 0, spent = 0, ready_at = 0 },
    replicate = { "kind", "level" },
    model = {
        parts = {
            { shape = "cylinder", radius = 0.4, height = 0.4, offset = v(0, 0.2, 0), color = "#80858c" },
            { name = "head", shape = "sphere", radius = 0.22, offset = HEAD },
            { parent = "head", size = v(0.1, 0.1, 0.4), offset = v(0, 0, -0.3), color = "#303030" },
        },
    },
    update_interval = 0.05,
    on_update = function(self)
        if game.time < self.ready_at then return end
        local kind = assert(data.get(self.kind))
        local level, target = kind.levels[self.level], nil
        for _, creep in ipairs(world.near(self.position, level.range, "creep")) do
            if not target or creep.walked > target.walked then target = creep end
        end
        if not target then return end
        local way = target.position - self.position
        self.rotation, self.ready_at = v(0, math.atan2(-way.x, -way.z), 0), game.time + level.reload
        effects.beam(self.position + HEAD, target.position + HEAD / 2, { color = kind.model.color })
        for _, creep in ipairs(level.splash and world.near(target.position, level.splash, "creep") or { target }) do
            creep.chilled_until = math.max(creep.chilled_until, game.time + (level.chill or 0))
            creep:send("damage", { amount = level.damage, attacker = self })
        end
    end,
})

---Builds a tower on a square, or upgrades the one that is there.
---@param square vector
---@param chosen string
---@return string? refusal
function towers.build(square, chosen)
    local _, level, tower = board.offer(square, chosen)
    if board.is_road(square) then return "Not on the road" end
    if not level then return "No more upgrades" end
    if level.cost > mod.shared.money then return "That costs " .. level.cost end
    mod.shared.money = mod.shared.money - level.cost
    tower = tower or world.spawn(chosen, { position = square, kind = chosen })
    tower.level, tower.spent = tower.level + 1, tower.spent + level.cost
    tower:set_slot("head", { scale = 0.7 + 0.3 * tower.level })
end

---@param square vector
---@return string? refusal
function towers.sell(square)
    local tower = world.near(square, 0.1, "tower")[1]
    if not tower then return "Nothing to sell" end
    mod.shared.money = mod.shared.money + math.round(tower.spent * board.rules.refund)
    tower:destroy()
end

return towers
