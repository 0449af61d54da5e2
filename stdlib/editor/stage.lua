-- The entities that show a draft's entries. The draft is what counts: nothing is ever read back from them.

local stage = {}

local ZERO, UP = vector.create(0, 0, 0), vector.create(0, 1, 0)
local NOT_FIELDS = { "class", "archetype", "id", "parent", "links", "events", "properties", "scale" }

-- By id: the entry as it was shown, and its entity.
local shown = {} ---@type table<integer, { entry: table, entity: Entity }>
-- Collects what is spawned while an entry's entity is being made.
local brood ---@type Entity[]?

-- It stands for what has no model of its own.
world.class("std_editor_pin", {
    model = {
        parts = {
            { shape = "cylinder", radius = 0.04, height = 1.2, offset = UP * 0.6, color = "#e8e8e8" },
            { shape = "sphere", radius = 0.25, offset = UP * 1.3, color = "#40c8ff", glow = true },
            { size = vector.create(0.08, 0.08, 0.6), offset = vector.create(0, 1.3, -0.4), color = "#40c8ff" },
        },
    },
})

events.on("entity_spawned", function(entity)
    if brood then brood[#brood + 1] = entity end
end)

---@return boolean
function stage.is_spawning() return brood ~= nil end

---A copy of data in which each list of three numbers is a vector.
---@param value any
---@return any
local function typed(value)
    if type(value) ~= "table" then return value end
    local copy, numbers = {}, 0
    for key, item in pairs(value) do
        copy[key], numbers = typed(item), numbers + (type(item) == "number" and 1 or 0)
    end
    return #value == 3 and numbers == 3 and vector.create(unpack(value)) or copy
end

---@param entries table[]
---@return table<integer, table>
function stage.index(entries)
    local by_id = {}
    for _, entry in ipairs(entries) do
        by_id[entry.id] = entry
    end
    return by_id
end

---Returns an entry's position and rotation in the world. Of a parent's rotation, only the yaw counts.
---@param entry table
---@param by_id table<integer, table>
---@return vector, vector
function stage.pose(entry, by_id)
    local position, rotation = typed(entry.position) or ZERO, typed(entry.rotation) or ZERO
    for _ = 1, 32 do
        entry = by_id[entry.parent or 0]
        if not entry then break end
        local yaw = entry.rotation and entry.rotation[2] or 0
        local cos, sin, x, z = math.cos(yaw), math.sin(yaw), position.x, position.z
        position = vector.create(x * cos + z * sin, position.y, z * cos - x * sin) + (typed(entry.position) or ZERO)
        rotation = rotation + UP * yaw
    end
    return position, rotation
end

---Returns the entity or else `nil` and the reason, and all that was spawned with it.
---@param entry table
---@param by_id table<integer, table>
---@return Entity?, string?, Entity[]
local function spawn(entry, by_id)
    local fields = typed(entry)
    for key, value in pairs(fields.properties or {}) do
        fields[key] = value
    end
    for _, key in ipairs(NOT_FIELDS) do
        fields[key] = nil
    end
    fields.position, fields.rotation = stage.pose(entry, by_id)
    local made = {}
    brood = made
    local ok, result = pcall(world.spawn, entry.archetype or entry.class, fields)
    brood = nil
    return ok and result or nil, not ok and tostring(result) or nil, made
end

---@param entity Entity
---@return boolean
local function is_tangible(entity)
    local has_model, bones = pcall(entity.bone_names, entity)
    if has_model and #bones > 0 then return true end
    return table.find(physics.overlap({ shape = "sphere", radius = 8 }, entity.position), entity) ~= nil
end

---@param entry table
---@param by_id table<integer, table>
---@param is_pin boolean
---@return Entity, string?
local function make(entry, by_id, is_pin)
    local entity, why, made = nil, nil, {}
    if not is_pin then
        entity, why, made = spawn(entry, by_id)
    end
    local is_seen = entity and entity.alive and (not entity.online or is_tangible(entity))
    for _, other in ipairs(made) do
        if other.alive and not (is_seen and other == entity) then other:destroy() end
    end
    if not (entity and is_seen) then
        entity = spawn({ class = "std_editor_pin" }, by_id) --[[@as Entity]]
    end
    entity.invulnerable, entity.velocity, entity.angular_velocity = true, ZERO, ZERO
    return entity, why
end

---@param old table
---@param new table
---@return boolean
local function differs_beyond_pose(old, new)
    for _, keys in ipairs({ old, new }) do
        for key in pairs(keys) do
            local is_unseen = key == "position" or key == "rotation" or key == "links" or key == "events"
            if old[key] ~= new[key] and not is_unseen then return true end
        end
    end
    return false
end

---Makes the world match the entries. Returns why an entry could not be made, if one could not; a pin stands for it.
---@param entries table[]
---@param scenery table<string, boolean> Classes that the editor leaves alone.
---@param pins table<string, boolean> Classes that it never spawns.
---@return string?
function stage.show(entries, scenery, pins)
    local by_id, failure = stage.index(entries), nil
    for id, piece in pairs(shown) do
        if not (by_id[id] and piece.entity.alive) or differs_beyond_pose(piece.entry, by_id[id]) then
            if piece.entity.alive then piece.entity:destroy() end
            shown[id] = nil
        end
    end
    for _, entry in ipairs(entries) do
        local piece = shown[entry.id]
        if not (piece or scenery[entry.class or ""]) then
            local class = entry.archetype and (data.get(entry.archetype) or {}).class or entry.class or ""
            local entity, why = make(entry, by_id, pins[class:match("[^:]*$")] == true)
            piece, failure = { entity = entity }, failure or why
            shown[entry.id] = piece
        end
        if piece and (piece.entry ~= entry or entry.parent) then
            local position, rotation = stage.pose(entry, by_id)
            piece.entry, piece.entity.rotation = entry, rotation
            piece.entity:teleport(position)
        end
    end
    return failure
end

---@param id integer
---@return Entity?
function stage.entity(id) return shown[id] and shown[id].entity.alive and shown[id].entity or nil end

---Returns the metres from the underside of an entry's body to its origin. What is static has its origin on the ground.
---@param id integer
---@return number
function stage.lift(id)
    local entity = stage.entity(id)
    if not entity then return 0 end
    local home, aloft = entity.position, entity.position + UP * 300
    entity:teleport(aloft)
    local hit = physics.raycast(aloft - UP * 10, UP, 10, { triggers = true })
    local is_static = physics.raycast(aloft - UP * 10, UP, 10, { static = true }) ~= nil
    entity:teleport(home)
    if is_static or not (hit and hit.entity == entity) then return 0 end
    return 10 - hit.distance + (entity:get_wheel(1) and 0.5 or 0.02)
end

---Spawns the entries for play, with their parents, links and event targets.
---@param entries table[]
function stage.play(entries)
    local by_id, made = stage.index(entries), {}
    for _, entry in ipairs(entries) do
        made[entry.id] = spawn(entry, by_id)
    end
    local function living(id) return made[id] and made[id].alive and made[id] or nil end
    for _, entry in ipairs(entries) do
        local entity = living(entry.id)
        for name, target in pairs(entity and entry.links or {}) do
            assert(entity):link(name, living(target))
        end
        if entity and entry.parent then entity:attach(living(entry.parent)) end
        if entity and entry.events then
            -- Only a level's file can give the host event targets.
            entity.broadcast = function(self, event, ...)
                for _, row in ipairs(entry.events) do
                    if row.on == event and living(row.target) then made[row.target]:send(row.send, self, ...) end
                end
            end
        end
    end
end

---Forgets the entities, which a change of mode destroys.
function stage.forget() shown = {} end

return stage
