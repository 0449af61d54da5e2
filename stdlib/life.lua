-- The component `life`: health, armour, healing, death and revival, for characters and for anything else.

local figure = require("./character/figure")
local remains = require("./life/remains")
local skills = require("./life/skills")
local teams = require("@std/teams")

---@class Damage
---@field amount number
---@field kind string? Such as "bullet", "melee", "blast", "fire", "storm" or "fall".
---@field attacker Entity?
---@field weapon any
---@field point vector?
---@field direction vector?
---@field impulse (vector|number)? Newton seconds; a number goes along `direction`.
---@field [string] any

-- Seconds between two doses of regeneration, and the least between two flinches.
local PULSE, FLINCH = 0.25, 0.5
local FLINCHING = { layer = "wince", mask = "torso", weight = 0.6, fade = 0.06 }
local REMAINS = { ragdoll = true, keep = true, none = true }
local NUMBERS = { "max_health", "health", "armor" }

local Life = {
    replicate = { "health", "max_health", "armor", "dead", "team" },
    properties = {
        armor = 0,
        dead = false,
        invulnerable = false,
        regeneration = 0,
        regeneration_delay = 5,
        death_time = 0.35,
        corpse_time = 30,
    },
    unarmored = { fall = true, fire = true, storm = true, drown = true },
}

---@param self Entity
local function regenerate(self)
    self.regenerating = nil
    if self.dead or self.regeneration <= 0 or self.health >= self.max_health then return end
    local wait = (self.hurt_at or -math.huge) + self.regeneration_delay - game.time
    if wait < 0.01 then self.health = math.min(self.max_health, self.health + self.regeneration * PULSE) end
    self.regenerating = self:after(wait < 0.01 and PULSE or wait, regenerate, self)
end

---@param self Entity
function Life.on_spawn(self)
    for _, key in ipairs(NUMBERS) do
        local value = self[key]
        if value ~= nil and type(value) ~= "number" then
            log.error(("`%s` of `%s` must be a number, not a %s"):format(key, self.class, type(value)))
            self[key] = tonumber(value) or Life.properties[key]
        end
    end
    self.max_health = self.max_health or self.health or 100
    self.health = self.health or self.max_health
    if self.remains and not REMAINS[self.remains] then
        log.error(("`remains` of `%s` must be ragdoll, keep or none"):format(self.class))
        self.remains = false
    end
    if self.skills then skills.check(self) end
    regenerate(self)
end

---Dies at once, whatever its health, armour and skills.
---@param self Entity
---@param hit Damage?
function Life.kill(self, hit)
    if self.dead then return end
    hit = hit or { amount = self.health }
    self.health, self.dead = 0, true
    figure.sound(self, "die")
    self:send("die", hit)
    skills.run("die", self, hit, hit.attacker)
    if hit.attacker ~= self then skills.run("kill", hit.attacker, hit, self) end
    events.emit("killed", self, hit)
    if self.alive and self.dead and not self.corpse then remains.begin(self, hit) end
end

---@param self Entity
local function flinch(self)
    if not self.online or game.time < (self.flinched_at or -FLINCH) + FLINCH then return end
    self.flinched_at = game.time
    figure.sound(self, "hurt")
    if self.intent then pcall(self.play, self, "hurt", FLINCHING) end
end

---@param self Entity
---@param hit Damage
---@return number # The health lost.
function Life.on_damage(self, hit)
    if type(hit) ~= "table" or type(hit.amount) ~= "number" or hit.amount ~= hit.amount then
        error('`damage` takes a table with a number `amount`\nhelp: e:send("damage", { amount = 10 })')
    end
    if self.dead or self.invulnerable then return 0 end
    local attacker = hit.attacker ~= self and hit.attacker or nil
    local share = teams.friendly_fire()
    if share ~= 1 and attacker and teams.relation(self, attacker) == "ally" then hit.amount = hit.amount * share end
    skills.run("attack", attacker, hit, self)
    self:send("defend", hit)
    skills.run("defend", self, hit, attacker)
    if not self.alive or self.dead then return 0 end

    local taken = math.min(self.health, hit.amount - (self.unarmored[hit.kind or ""] and 0 or self.armor))
    if hit.amount <= 0 or taken <= 0 or taken ~= taken then return 0 end
    self.health, self.hurt_at = self.health - taken, game.time
    if self.health > 0 then flinch(self) end
    self:send("hurt", hit, taken)
    events.emit("damaged", self, hit, taken)
    skills.run("hurt", self, hit, attacker, taken)
    skills.run("dealt", attacker, hit, self, taken)
    if self.health <= 0 and not self.dead then skills.run("dying", self, hit, attacker) end
    if not self.alive then return taken end
    if self.health <= 0 then
        self:kill(hit)
    elseif not self.regenerating then
        regenerate(self)
    end
    return taken
end

---@param self Entity
---@param amount number
---@return number? # The health gained; `nil` if none.
function Life.on_heal(self, amount)
    if type(amount) ~= "number" then error('`heal` takes a number\nhelp: e:send("heal", 25)') end
    local gained = math.min(amount, self.max_health - self.health)
    if self.dead or gained <= 0 or gained ~= gained then return nil end
    self.health = self.health + gained
    events.emit("healed", self, gained)
    return gained
end

---Brings it back from the dead.
---@param self Entity
---@param position vector?
---@param health number? All of it by default.
function Life.revive(self, position, health)
    if not self.dead then return end
    remains.undo(self)
    self.dead, self.health = false, math.max(1e-3, math.min(health or self.max_health, self.max_health))
    if position then self:teleport(position) end
    self:send("revive")
    events.emit("revived", self)
    if self.alive and not self.regenerating then regenerate(self) end
end

---@param self Entity
function Life.on_online(self)
    if self.corpse and self.corpse.is_due then remains.fall(self) end
end

world.component("life", Life)

return { effect = skills.effect }
