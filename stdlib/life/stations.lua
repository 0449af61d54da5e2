-- Places that look after characters: the classes `medic_station` and `safe_house`.

local v = vector.create

---@param user Entity
---@param text string
local function tell(user, text)
    if user.player then user.player:send("std:notice", text) end
end

---@param self Entity
local function chime(self)
    if self.use_sound then sound.play(self.use_sound, { position = self.position, range = 20 }) end
end

world.class("medic_station", {
    properties = { use_label = "Heal", title = "Medic station", marker = "medic", healing = 1e6, recharge = 20 },
    replicate = { "marker", "title" },
    body = { size = v(0.7, 1, 0.4) },
    model = {
        parts = {
            { size = v(0.7, 1, 0.4), color = "#e8e6e0" },
            { name = "cross", offset = v(0, 0.15, 0) },
            { parent = "cross", size = v(0.4, 0.13, 0.42), color = "#30c060", glow = true },
            { parent = "cross", size = v(0.13, 0.4, 0.42), color = "#30c060", glow = true },
        },
    },
    can_use = function(_, user) return user.health ~= nil end,
    on_use = function(self, user)
        if self.is_spent then return tell(user, "The station is recharging") end
        if not user:send("heal", self.healing) then return tell(user, "You are not hurt") end
        chime(self)
        if self.recharge > 0 then
            self:set_spent(true)
            self:after(self.recharge, self.set_spent, self, false)
        end
    end,
    set_spent = function(self, is_spent)
        self.is_spent = is_spent
        if self:get_slot("cross") then self:show_slot("cross", not is_spent) end
    end,
})

---@param house Entity
---@param guest Entity
local function part(house, guest)
    house.guests[guest] = nil
    if guest.alive and guest.sheltered_by == house then
        guest.sheltered_by, guest.sheltered = nil, false
    end
end

---@param self Entity
local function see_all_off(self)
    for guest in pairs(self.guests) do
        part(self, guest)
    end
end

world.class("safe_house", {
    properties = {
        use_label = "Rest",
        title = "Safe house",
        marker = "house",
        radius = 5,
        healing = 10,
        save_slot = "safe_house",
        guests = {},
    },
    replicate = { "marker", "title" },
    model = {
        parts = {
            { size = v(0.9, 0.3, 2), color = "#5c4630" },
            { size = v(0.82, 0.12, 1.5), offset = v(0, 0.2, 0.2), color = "#58704a" },
            { size = v(0.6, 0.12, 0.35), offset = v(0, 0.2, -0.75), color = "#e0dccc" },
        },
    },
    update_interval = 0.5,
    on_update = function(self)
        for guest in pairs(self.guests) do
            if not guest.alive or vector.magnitude(guest.position - self.position) > self.radius then
                part(self, guest)
            end
        end
        for _, guest in ipairs(world.near(self.position, self.radius)) do
            if guest.intent and not guest.dead then
                self.guests[guest], guest.sheltered_by, guest.sheltered = true, self, true
                if not guest.fighting then guest:send("heal", self.healing * 0.5) end
            end
        end
    end,
    on_use = function(self, user)
        if user.fighting then return tell(user, "You cannot rest during a fight") end
        user:send("heal", math.huge)
        chime(self)
        events.emit("safe_house_used", self, user)
        if not user.player then return end
        user.player.respawn_position = user.position
        if self.save_slot then game.save(self.save_slot) end
        tell(user, self.save_slot and "Rested and saved" or "Rested")
    end,
    on_offline = see_all_off,
    on_destroy = see_all_off,
})
