-- Cars, boats and seats: `local vehicles = require("@std/vehicles")`.

require("./vehicles/boat")
local car = require("./vehicles/car")

---@class SteerOptions
---@field speed? number The most metres a second; by default the vehicle's `top_speed`.
---@field passing? boolean Whether the point is only on the way, so that it need not slow down for it.

local vehicles = { wheels = car.wheels }

local v = vector.create
---Metres from its goal at which a vehicle has arrived.
local ARRIVED = 3
---Seconds without headway after which it backs off, and for which it does.
local STUCK, BACKING = 1.5, 1.5

---Sets a driver's `intent` so that the vehicle heads for a point and stops there. Call it a few times a second. It knows
---no obstacles, but backs away from what holds it up. Returns the distance that is left, in X and Z.
---@param driver Entity
---@param point vector|Entity
---@param options? SteerOptions
---@return number
function vehicles.steer_to(driver, point, options)
    if options ~= nil and type(options) ~= "table" then
        error("the options must be a table, such as { speed = 10 }", 2)
    end
    local speed, is_passing = options and options.speed, options and options.passing
    local vehicle = driver.vehicle
    if driver.top_speed and not vehicle then error("give the vehicle's `driver`, and not the vehicle", 2) end
    if not (vehicle and vehicle.top_speed) then error("the driver is in no vehicle; seat it with `enter` first", 2) end
    local goal = type(point) == "table" and point.position or point
    if type(goal) ~= "vector" then error("the point to steer to must be a vector or an entity", 2) end
    local way, forward, now = (goal - vehicle.position) * v(1, 0, 1), vehicle.forward, game.time
    local distance = vector.magnitude(way)
    local angle = math.atan2(forward.x * way.z - forward.z * way.x, forward.x * way.x + forward.z * way.z)
    local steer = math.clamp(angle * 2 + vehicle.angular_velocity.y * 0.35, -1, 1)

    local wanted = math.min(speed or vehicle.top_speed, 5 + 12 / math.max(angle * angle * 4, 0.01))
    if not is_passing then wanted = math.min(wanted, math.sqrt(8 * math.max(distance - ARRIVED, 0))) end
    local throttle = math.clamp((wanted - vehicle.speed) * 0.5, -1, 1)
    if wanted == 0 and math.abs(vehicle.speed) < 1 then
        steer, throttle = 0, 0
    end

    local is_fresh = now - (vehicle.steered_at or -math.huge) > 1
    if is_fresh or wanted < 1 or math.abs(vehicle.speed) > 0.7 or vehicle.awaits_ground then vehicle.moved_at = now end
    vehicle.steered_at = now
    -- A point inside its turning circle is reached only by backing first.
    local is_too_close = wanted > 0 and distance < 9 * math.abs(math.sin(angle)) and math.abs(angle) > 0.8
    if now - vehicle.moved_at > STUCK or is_too_close and not is_passing then
        vehicle.backs_until, vehicle.moved_at = now + (is_too_close and 0.5 or BACKING), now
    end
    if now < (vehicle.backs_until or 0) then
        steer, throttle = angle > 0 and -1 or 1, -1
    end
    driver.intent.move, driver.intent.jump = v(steer, throttle, 0), false
    return distance
end

return vehicles
