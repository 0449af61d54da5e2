-- What a player can do: hold keys, move the mouse, walk, drive and shoot. Each function belongs in a task.

local v = vector.create
local FLAT, CHIN = v(1, 0, 1), v(0, 0.08, 0)
local RANGE = 55
local ROADBLOCK = require("@outpost").places.island.at.roadblock.position

local hands = { BEAT = 3 }

local held = {}

---@return Entity
function hands.hero() return assert(game.players()[1].entity) end

---Asks for an action to have a value, which is a boolean or a vector.
function hands.hold(name, value)
    local words = type(value) == "vector" and ("%.4f %.4f"):format(value.x, value.y) or value and "on" or "off"
    if held[name] ~= words then print(("action %s %s"):format(name, words)) end
    held[name] = words
end

function hands.let_go()
    for name, words in pairs(held) do
        hands.hold(name, words:find(" ") and vector.zero or false)
    end
end

---Waits for the next moment at which it may act.
function hands.beat() task.wait((hands.BEAT - game.tick % hands.BEAT) / 60) end

function hands.tap(name)
    hands.hold(name, true)
    hands.beat()
    hands.hold(name, false)
    hands.beat()
end

function hands.distance(point) return vector.magnitude((point - hands.hero().position) * FLAT) end

local function wrap(angle) return (angle + math.pi) % (2 * math.pi) - math.pi end

---Moves the mouse toward a point for one beat, and returns the angle that was left.
function hands.look(point)
    local hero = hands.hero()
    local way = point - hero:eye()
    local across = wrap(hero.aim.y - math.atan2(-way.x, -way.z))
    local gap = v(across, math.atan2(way.y, vector.magnitude(way * FLAT)) - hero.aim.x, 0)
    hands.hold("look", vector.clamp(gap, v(-0.5, -0.5, 0), v(0.5, 0.5, 0)) * (hero.zoom or 1) / hands.BEAT)
    return vector.magnitude(gap)
end

function hands.face(point)
    for _ = 1, 10 do
        if hands.look(point) < 0.02 then break end
        hands.beat()
    end
    hands.hold("look", vector.zero)
end

---Returns the living raiders within a distance, nearest first.
function hands.raiders(range)
    local living = {}
    for _, raider in ipairs(world.near(hands.hero().position, range, "outpost:soldier")) do
        if not raider.dead then table.insert(living, raider) end
    end
    return living
end

---Returns the nearest raider at whose head there is a clear shot.
function hands.target(range)
    local hero = hands.hero()
    for _, raider in ipairs(hands.raiders(range or RANGE)) do
        local way = raider:eye() - CHIN - hero:eye()
        local hit = physics.raycast(hero:eye(), way, vector.magnitude(way), { ignore = { hero, hero.vehicle } })
        if hit and hit.entity == raider then return raider end
    end
    return nil
end

---Shoots until no raider is in sight, and returns whether there was any.
function hands.fight()
    local hero, target = hands.hero(), hands.target()
    if not target then return false end
    hands.let_go()
    while target do
        local loaded, reserve = hero:ammo()
        local def = hero:weapon_def()
        if def.strategy ~= "bullet" or loaded + reserve == 0 and not hero.vehicle then hands.tap("next_weapon") end
        local is_aimed = hands.look(target:eye() - CHIN + target.velocity * 0.05) < 0.02
        hands.hold("alt_fire", true)
        hands.hold("fire", is_aimed and game.tick % 18 < 9)
        hands.hold("reload", loaded == 0 or hero.weapon.status == "jammed")
        hands.hold("heal", hero.health < 40)
        hands.beat()
        target = hands.target()
    end
    hands.let_go()
    return true
end

---Walks toward a point until it is within `radius`, a fight has come between, or ten seconds have gone.
function hands.stride(point, radius)
    local hero = hands.hero()
    local corners, next_corner, began = nav.path(hero.position, point, { snap = 6 }) or {}, 2, game.time
    while hands.distance(point) > radius and game.time < began + 10 do
        hands.beat()
        if hands.fight() then return end
        while corners[next_corner] and hands.distance(corners[next_corner]) < 0.7 do
            next_corner = next_corner + 1
        end
        local gap = hands.look((corners[next_corner] or point) * FLAT + hero:eye() * v(0, 1, 0))
        local is_stuck = gap < 0.4 and game.time > began + 1 and vector.magnitude(hero.velocity * FLAT) < 1
        hands.hold("move", is_stuck and v(0.9, 0.4, 0) or v(0, gap < 0.6 and 1 or 0, 0))
        hands.hold("jump", is_stuck)
        hands.hold("sprint", true)
    end
    hands.let_go()
end

function hands.get_out()
    while hands.hero().vehicle do
        hands.tap("use")
    end
end

function hands.walk(point, radius)
    hands.get_out()
    while hands.distance(point) > radius do
        hands.stride(point, radius)
    end
end

---Goes to a thing and uses it.
function hands.use(thing)
    local player, radius = game.players()[1], 3.6
    while not (player.shared.prompt and player.shared.prompt.entity == thing) do
        hands.walk(thing.position, radius)
        hands.face(thing.position)
        task.wait(0.15)
        radius = math.max(1.5, radius - 0.7)
    end
    hands.tap("use")
end

---Drives from the nearest of some points to the last, and stops.
function hands.drive(points)
    local vehicle, next_point, moved_at = hands.hero().vehicle, 1, game.time
    for index, point in ipairs(points) do
        if hands.distance(point) < hands.distance(points[next_point]) then next_point = index end
    end
    while hands.hero().vehicle == vehicle and hands.distance(points[#points]) > 8 do
        while next_point < #points and hands.distance(points[next_point]) < 6 + vehicle.speed * 0.3 do
            next_point = next_point + 1
        end
        local way, ahead = points[next_point] - vehicle.position, vehicle.forward
        local angle = math.atan2(ahead.x * way.z - ahead.z * way.x, ahead.x * way.x + ahead.z * way.z)
        local speed = math.min(6 + 3 / (angle * angle + 0.05), 5 + hands.distance(points[#points]) * 0.5)
        speed = math.min(speed, 10 + hands.distance(ROADBLOCK) * 0.2)
        if math.abs(vehicle.speed) > 1 or game.time > moved_at + 2.6 then moved_at = game.time end
        local steer = math.clamp(angle * 2 + vehicle.angular_velocity.y * 0.35, -1, 1)
        hands.hold("move", v(steer, vehicle.speed < speed and 1 or -0.5, 0))
        if game.time > moved_at + 1.2 then
            hands.hold("move", v(angle > 0 and -1 or 1, -1, 0))
            task.wait(1.3)
            moved_at = game.time
        end
        hands.beat()
    end
    while vehicle.alive and hands.hero().vehicle == vehicle and vehicle.speed > 2 do
        hands.hold("move", v(0, -1, 0))
        hands.beat()
    end
    hands.let_go()
end

return hands
