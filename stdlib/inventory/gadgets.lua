-- What gadgets do, by their key `use`. Each returns whether it did anything, and so is used up.

local aim = require("@std/weapons/aim")
local common = require("@std/common")
local figure = require("@std/weapons/figure")
local items = require("@std/items")
local launch = require("@std/weapons/projectile")
local teams = require("@std/teams")

local THROW_TIME, RELEASE_AT = 0.7, 0.35
local THROW_LIFT = vector.create(0, 0.2, 0)
local SCOUT_INTERVAL = 0.25
-- The half-angle in which binoculars mark, at a zoom of 1.
local SCOUT_ANGLE = 0.4
local MOST_MARKS = 64

---@type table<string, fun(user: Entity, def: Item, point: vector?): boolean?>
local gadgets = common.table("gadget_uses")
if not common.is_first("gadget_uses") then return gadgets end

local function release(user, name, point)
    local def = items.get(name)
    if not def then return end
    local origin, direction = aim.line(user)
    direction = point and aim.lob(point - origin, def.speed, def.gravity) or vector.normalize(direction + THROW_LIFT)
    launch(user, def, origin, direction * def.speed * (user.dead and 0.05 or 1))
end

function gadgets.throw(user, def, point)
    if game.time < (user.inventory.busy_until or 0) then return false end
    user.inventory.busy_until = game.time + THROW_TIME
    if user.abort_reload then user:abort_reload("switch") end
    figure.act(user, "throw", THROW_TIME)
    user:after(RELEASE_AT, release, user, def.name, point)
    return true
end

function gadgets.heal(user, def)
    if not user.health or user.health >= user.max_health then return false end
    user:send("heal", def.amount)
    return true
end

function gadgets.repair(user, def) return user.repair_weapon and user:repair_weapon(def.amount / 100) end

local function unmark(player, target)
    local marked = player.shared.marked or {}
    local index = table.find(marked, target)
    if index then table.remove(marked, index) end
end

local function mark(user, target, def)
    local player = user.player
    if player then
        local marked = player.shared.marked or {}
        if table.find(marked, target) then return end
        if #marked >= MOST_MARKS then table.remove(marked, 1) end
        table.insert(marked, target)
        player.shared.marked = marked
        timer.after(def.mark_time, unmark, player, target)
    end
    events.emit("marked", target, user)
end

local function scout(user, name)
    local def = items.get(name)
    if not def or user.dead or user:count_of(name) == 0 then return gadgets.scout(user, def) end
    local eye, direction = aim.line(user)
    for _, other in ipairs(world.near(eye, def.range)) do
        if other.team and not other.dead and teams.relation(user, other) == "enemy" then
            local way = (other.eye and other:eye() or other.position) - eye
            if vector.angle(way, direction) < SCOUT_ANGLE / def.zoom then
                local hit = physics.raycast(eye, way, vector.magnitude(way), aim.filter(user))
                if not hit or hit.entity == other or hit.entity == other.vehicle then mark(user, other, def) end
            end
        end
    end
end

-- Raises the binoculars, or lowers them.
function gadgets.scout(user, def)
    local scouting = user.scouting
    if scouting then scouting.timer:cancel() end
    user.scouting = not scouting
            and { def = def, zoom = def.zoom, timer = user:every(SCOUT_INTERVAL, scout, user, def.name) }
        or nil
    user.zoom = user.scouting and def.zoom or 1
    if user.refresh_arms then user:refresh_arms() end
    return true
end

return gadgets
