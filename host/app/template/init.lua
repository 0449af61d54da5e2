-- The simulation. Save this file while you play, and the new code takes over the running game.

local humanoid = require("@std/humanoid")
local players = require("@std/players")

local REACH = 1.3 -- metres
local UP = vector.create(0, 1, 0)

world.class("orb", {
    model = { shape = "sphere", radius = 0.3, color = "#ffc030" },
    on_spawn = function(self) self:after(20, self.destroy, self) end,
    on_update = function(self)
        for _, player in ipairs(game.players()) do
            if player.entity and vector.magnitude(player.entity.position - self.position) < REACH then
                player.shared.orbs = (player.shared.orbs or 0) + 1 -- client.lua can read `shared`
                self:destroy()
                return
            end
        end
    end,
})

---Puts an orb above the ground, somewhere ahead of an entity.
---@param entity Entity
local function drop_orb(entity)
    local scatter = vector.create(math.random(-4, 4), 0, math.random(-4, 4))
    local ground = physics.raycast(entity.position + entity.forward * 8 + scatter + UP * 5, -UP, 20)
    if ground then world.spawn("orb", { position = ground.point + UP }) end
end

timer.every(0.5, function()
    for _, player in ipairs(game.players()) do
        if player.entity and world.count("orb") < mod.settings.orbs * #game.players() then drop_orb(player.entity) end
    end
end)

-- The rest is a game of its own, for when no other mod brings one.

local size = vector.create(80, 1, 80)
world.class("ground", { body = { size = size }, model = { size = size, color = "#708850" } })
world.class("walker", { components = { "character" }, model = humanoid.model({ shirt = "#4070b0" }) })

game.mode("yard", {
    title = mod.name,
    on_start = function() world.spawn("ground", { position = vector.create(0, -0.5, 0) }) end,
    on_player_joined = function(player) players.spawn(player, "walker") end,
})

events.on("start", function()
    if not game.current_mode then game.set_mode("yard") end
end)
