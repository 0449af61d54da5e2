-- The component `seats`: getting in and out of anything.

local axes = require("@std/axes")
local common = require("@std/common")

local v = vector.create
local UP, DOWN = v(0, 1, 0), v(0, -1, 0)
---The room that someone needs to stand in, and how far their centre is above their feet.
local PERSON, HALF_HEIGHT = { shape = "capsule", radius = 0.35, height = 1.7 }, 0.97

---@param vehicle Entity
---@param rider Entity
---@return integer?
local function seat_of(vehicle, rider)
    for seat = 1, #vehicle.seats do
        if vehicle.occupants[seat] == rider then return seat end
    end
    return nil
end

---Returns a free place beside a vehicle, on land if there is any; else above it.
---@param vehicle Entity
---@param rider Entity
---@param seat vector
---@return vector?
local function way_out(vehicle, rider, seat)
    local center, half, filter =
        vehicle.position, vehicle.hull_size / 2 + vector.one * 0.7, { ignore = vehicle:children() }
    table.insert(filter.ignore, vehicle)
    local side, yaw = seat.x > 0 and half.x or -half.x, v(0, vehicle.rotation.y, 0)
    local wet = nil
    for _, offset in ipairs({ v(side, 0, seat.z), v(-side, 0, seat.z), v(0, 0, half.z), v(0, 0, -half.z) }) do
        local way = axes.rotate(yaw, offset)
        if not physics.raycast(center + UP * 0.7, way, vector.magnitude(way), filter) then
            local ground = physics.raycast(center + way + UP * 0.7, DOWN, 3, filter)
            local spot = ground and ground.point + UP * (HALF_HEIGHT + (1 - ground.normal.y) * 0.6) or center + way
            if #physics.overlap(PERSON, spot, { ignore = rider }) == 0 then
                if ground and ground.point.y > (physics.water_level(spot) or -math.huge) then return spot end
                wet = wet or spot
            end
        end
    end
    local top = center + UP * (vehicle.hull_size.y / 2 + HALF_HEIGHT + 0.3)
    return wet or #physics.overlap(PERSON, top, filter) == 0 and top or nil
end

---@param vehicle Entity
local function note_driver(vehicle)
    local driver = vehicle.occupants[1]
    if driver == vehicle.driver then return end
    vehicle.driver = driver
    vehicle:send("driver_changed", driver)
end

---Seats someone: in that seat, or the first that is free. Returns whether it did.
---@param self Entity
---@param rider Entity
---@param seat? integer
---@return boolean
local function enter(self, rider, seat)
    if not (type(self) == "table" and self.free_seat) then error("call it with a colon: vehicle:enter(rider)", 2) end
    if not (type(rider) == "table" and rider.sit) then
        error("the rider must be an entity with the component `character`\nhelp: for a player, give `player.entity`", 2)
    end
    if seat and not self.seats[seat] then
        error(("there is no seat `%s`; they go from 1 to %d"):format(tostring(seat), #self.seats), 2)
    end
    seat = seat or self:free_seat()
    local holder = seat and self.occupants[seat]
    if not seat or holder and holder.alive then return false end
    if self.dead or rider.dead or rider.vehicle and rider.vehicle.alive then return false end
    self.occupants[seat], rider.vehicle = rider, self
    rider:sit(self, self.seats[seat])
    note_driver(self)
    events.emit("vehicle_entered", self, rider, seat)
    return true
end

---Puts someone out at a free spot, and returns whether there was one. With `is_forced` they go out in any case.
---@param self Entity
---@param rider Entity
---@param is_forced? boolean
---@return boolean
local function leave(self, rider, is_forced)
    local seat = seat_of(self, rider)
    if not seat then return false end
    if rider.alive then
        local spot = way_out(self, rider, self.seats[seat]) or is_forced and rider.position + UP
        if not spot then return false end
        rider.vehicle = nil
        rider:stand(spot)
    end
    self.occupants[seat] = nil
    note_driver(self)
    events.emit("vehicle_left", self, rider, seat)
    return true
end

---@param self Entity
local function eject_all(self)
    for _, rider in pairs(table.clone(self.occupants)) do
        leave(self, rider, true)
    end
end

world.component("seats", {
    properties = { seats = { vector.zero }, occupants = {}, hull_size = v(2, 1, 2), use_label = "Get in" },
    replicate = { "driver" },

    ---Returns the first seat that nobody is in.
    free_seat = function(self)
        for seat = 1, #self.seats do
            if not (self.occupants[seat] and self.occupants[seat].alive) then return seat end
        end
        return nil
    end,
    can_use = function(self, user)
        return not self.doors_locked and (user.vehicle == self or not self.dead and self:free_seat() ~= nil)
    end,
    enter = enter,
    leave = leave,
    eject_all = eject_all,

    on_leave = leave,
    on_use = function(self, user)
        if self.doors_locked or not user.sit then return false end
        if user.vehicle == self then return leave(self, user) end
        return enter(self, user)
    end,
    on_destroy = eject_all,
})

if common.is_first("seats") then
    events.on("killed", function(victim)
        local vehicle = victim.vehicle
        if vehicle and vehicle.alive then vehicle:send("leave", victim, true) end
    end)
end
