-- What becomes of the dead: a clip, a ragdoll, a frozen pose, and at last nothing.

local remains = {}

-- Seconds for which a ragdoll may go on moving.
local LONGEST_FALL = 6
-- Newton seconds for a hit that has a direction and no impulse, and the most for any.
local SHOVE, HARDEST = 90, 900

---@param self Entity
---@param waited number
local function freeze(self, waited)
    if self:ragdoll_state() == "falling" and waited < LONGEST_FALL then
        self.corpse.timer = self:after(0.5, freeze, self, waited + 0.5)
    elseif self:ragdoll_state() then
        self:freeze_ragdoll()
    end
end

---Goes limp, unless it is offline, where nothing falls.
---@param self Entity
function remains.fall(self)
    local corpse = self.corpse
    corpse.is_due = not self.online
    -- One with no model has nothing to make limbs of, and stays as it is.
    if self.online and pcall(self.ragdoll, self, { impulse = corpse.impulse, point = corpse.point }) then
        corpse.timer = self:after(1, freeze, self, 1)
    end
end

---@param self Entity
local function clear(self)
    if not self.player then return self:destroy() end
    self.corpse.clearing = self:after(2, clear, self)
end

---@param hit Damage
---@return vector?
local function impulse_of(hit)
    local impulse = hit.impulse
    if type(impulse) ~= "vector" then impulse = hit.direction and hit.direction * (impulse or SHOVE) end
    return impulse and impulse * math.min(1, HARDEST / math.max(vector.magnitude(impulse), 1))
end

---@param self Entity
---@param hit Damage
function remains.begin(self, hit)
    local kind = self.remains or (self.intent and "ragdoll" or "keep")
    if kind == "none" then return self:destroy() end
    if kind == "keep" then return end
    self.corpse = { impulse = impulse_of(hit), point = hit.point }
    if self.corpse_time > 0 then self.corpse.clearing = self:after(self.corpse_time, clear, self) end
    local is_thrown = self.online and (hit.kind == "blast" or self.stance == "air" or self.death_time <= 0)
    if not is_thrown and pcall(self.play, self, "die", { hold = true, fade = 0.1 }) then
        self.corpse.timer = self:after(self.death_time, remains.fall, self)
    else
        remains.fall(self)
    end
end

---@param self Entity
function remains.undo(self)
    local corpse = self.corpse
    if not corpse then return end
    if corpse.timer then corpse.timer:cancel() end
    if corpse.clearing then corpse.clearing:cancel() end
    if self:ragdoll_state() then self:end_ragdoll() end
    if self:playing() == "die" then self:stop() end
    self.corpse = nil
end

return remains
