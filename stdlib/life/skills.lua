-- Skills: data sections whose `effect` is Lua that acts on damage and on death.

local common = require("@std/common")

---@alias SkillHook fun(self: Entity, skill: table, hit: Damage, other: Entity?, taken: number?): boolean?

---@class SkillEffect
---@field attack SkillHook? Its owner is about to damage `other`, and may change `hit.amount`.
---@field defend SkillHook? Its owner is about to be damaged by `other`, and may change `hit.amount`.
---@field hurt SkillHook? Its owner has lost `taken`.
---@field dealt SkillHook? Its owner has taken `taken` from `other`.
---@field dying SkillHook? Its owner is at zero, and lives if this gives it health.
---@field die SkillHook? Its owner has died.
---@field kill SkillHook? Its owner has killed `other`.

local skills = {}

local MOMENTS = { attack = true, defend = true, hurt = true, dealt = true, dying = true, die = true, kill = true }
local NUMBERS = { "chance", "cooldown", "share", "factor" }
local effects = common.table("skill_effects")

---Registers an effect for all mods, from top-level code.
---@param name string
---@param effect SkillEffect
function skills.effect(name, effect)
    for moment in pairs(effect) do
        if not MOMENTS[moment] then
            local help = "help: use attack, defend, hurt, dealt, dying, die or kill"
            error(("unknown moment `%s` in the effect `%s`\n%s"):format(tostring(moment), name, help), 2)
        end
    end
    effects[name] = effect
end

---@param name any
---@return string?
local function fault_of(name)
    local skill = type(name) == "string" and data.get(name)
    if not skill then return "there is no such data section" end
    if not effects[skill.effect] then
        return ("its `effect`, `%s`, is not one that `life.effect` has registered"):format(tostring(skill.effect))
    end
    for _, key in ipairs(NUMBERS) do
        if skill[key] ~= nil and type(skill[key]) ~= "number" then return ("its `%s` is not a number"):format(key) end
    end
    return nil
end

---Makes an entity's `skills` a list of its own, and reports and drops the bad ones.
---@param entity Entity
function skills.check(entity)
    local kept = {}
    for _, name in ipairs(type(entity.skills) == "table" and entity.skills or { entity.skills }) do
        local fault = fault_of(name)
        if fault then
            log.error(("skill `%s` of `%s`: %s"):format(tostring(name), entity.class, fault))
        else
            kept[#kept + 1] = name
        end
    end
    entity.skills = kept
end

---Runs the hooks that an entity's skills have for a moment.
---@param moment string
---@param self Entity?
---@param hit Damage
---@param other Entity?
---@param taken number?
function skills.run(moment, self, hit, other, taken)
    if not (self and self.alive and type(self.skills) == "table") then return end
    for _, name in ipairs(self.skills) do
        local skill = data.get(name)
        local effect = skill and effects[skill.effect]
        local hook = effect and effect[moment]
        if skill and hook and self.alive and (not skill.kind or skill.kind == hit.kind) then
            local is_ready = not (self.skills_ready and (self.skills_ready[name] or 0) > game.time)
            if is_ready and (not skill.chance or math.random() < skill.chance) then
                if skill.cooldown then
                    self.skills_ready = self.skills_ready or {}
                    self.skills_ready[name] = game.time + skill.cooldown
                end
                hook(self, skill, hit, other, taken)
            end
        end
    end
end

if common.is_first("skills") then
    skills.effect("resist", {
        defend = function(_, skill, hit) hit.amount = hit.amount * (1 - (skill.share or 0.5)) end,
    })
    skills.effect("empower", { attack = function(_, skill, hit) hit.amount = hit.amount * (skill.factor or 2) end })
    skills.effect("leech", {
        dealt = function(self, skill, _, _, taken) self:send("heal", taken * (skill.share or 0.25)) end,
    })
    skills.effect("thorns", {
        hurt = function(self, skill, hit, other, taken)
            if not (other and other.alive) or hit.kind == "thorns" then return end
            other:send("damage", { amount = taken * (skill.share or 0.5), kind = "thorns", attacker = self })
        end,
    })
    skills.effect("survive", {
        dying = function(self, skill) self.health = self.max_health * (skill.share or 0.25) end,
    })
    skills.effect("drop", { die = function(self, skill) world.spawn(skill.spawns, { position = self.position }) end })

    data.add("skill_fireproof", { effect = "resist", kind = "fire", share = 1 })
    data.add("skill_critical", { effect = "empower", chance = 0.1, factor = 2 })
    data.add("skill_vampire", { effect = "leech", share = 0.25 })
    data.add("skill_thorns", { effect = "thorns", kind = "melee", share = 0.5 })
    data.add("skill_second_wind", { effect = "survive", share = 0.25, cooldown = 60 })
end

return skills
