-- Hurts what a shot or a blow has reached.

local show = require("./show")

local HEAD_BELOW_EYE = 0.14

---@param shot Shot|{ shooter: Entity?, def: Item, power: number, is_shown: boolean }
---@param hit Hit
---@param direction? vector # The shot's by default.
return function(shot, hit, direction)
    local attacker, def = shot.shooter, shot.def
    direction = direction or shot.direction
    local target = hit.entity
    if not target.alive then return end
    local amount = def.damage * shot.power * (attacker and attacker.damage_factor or 1)
    if hit.distance > def.falloff_start and def.range > def.falloff_start then
        local share = math.min(1, (hit.distance - def.falloff_start) / (def.range - def.falloff_start))
        amount = amount * (1 - share * (1 - def.falloff))
    end
    local is_head = def.head_factor ~= 1 and target.eye ~= nil and hit.point.y > target:eye().y - HEAD_BELOW_EYE
    local blow = {
        amount = is_head and amount * def.head_factor or amount,
        kind = def.damage_kind,
        attacker = attacker,
        weapon = def.name,
        point = hit.point,
        direction = direction,
        impulse = direction * def.impulse,
        part = hit.part,
        is_head_shot = is_head or nil,
    }
    if blow.amount > 0 then target:send("damage", blow) end
    if target.alive and def.ignites then target:send("ignite", attacker) end
    -- A character's own life throws it as it dies.
    if target.alive and not target.stance and def.impulse > 0 then target:apply_impulse(blow.impulse, hit.point) end
    if shot.is_shown and not blow.is_blocked then show.impact(def, hit) end
end
