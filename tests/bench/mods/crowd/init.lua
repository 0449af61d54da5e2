-- Entities that run in circles over a square, and a walker for each player. tests/bench/crowd.rs works out where each
-- truly is from its id and the tick, so the numbers here and there must agree.
local COLUMNS, SPACING, WALK_SPEED = 100, 5, 5

input.action("move", { left = "a", right = "d", down = "s", up = "w" })

---@param id integer
---@param tick integer
---@return vector
local function place(id, tick)
    local radius, speed = 3 + id % 6, (2 + id % 4) * (id % 5 < 2 and -1 or 1)
    local angle = id + speed / radius * tick / 60
    local column, row = (id - 1) % COLUMNS, math.floor((id - 1) / COLUMNS)
    return vector.create(column * SPACING + radius * math.cos(angle), 0, row * SPACING + radius * math.sin(angle))
end

world.class("runner", {
    can_switch_offline = false,
    model = { shape = "sphere", radius = 0.5, color = "#c08040" },
    on_update = function(self, dt)
        local velocity = (place(self.id, game.tick) - self.position) / dt
        self.velocity = velocity
        self.rotation = vector.create(0, math.atan2(-velocity.x, -velocity.z), 0)
    end,
})

world.class("walker", { model = { shape = "capsule", radius = 0.4, height = 1.8, color = "#3080e0" } })

game.mode("crowd", {
    on_start = function()
        for id = 1, mod.settings.count do
            assert(world.spawn("runner", { position = place(id, 0) }).id == id)
        end
    end,
    on_player_joined = function(player)
        -- Spread out, and far enough from the edges to have runners all round.
        local rows = mod.settings.count / COLUMNS
        local x, z = 0.2 + 0.6 * (player.id * 0.618 % 1), 0.2 + 0.6 * (player.id * 0.414 % 1)
        player:possess(world.spawn("walker", { position = vector.create(x * COLUMNS, 0, z * rows) * SPACING }))
    end,
    on_update = function()
        for _, player in ipairs(game.players()) do
            local move = player:action("move")
            player.entity.velocity = vector.create(move.x, 0, -move.y) * WALK_SPEED
        end
    end,
})
