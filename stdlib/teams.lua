-- Who is on whose side: `local teams = require("@std/teams")`. An entity's team is its field `team`, a name.

local common = require("@std/common")

---@alias Relation "ally"|"neutral"|"enemy"

local teams = {}

local RELATIONS = { ally = true, neutral = true, enemy = true }
local COLORS = { red = "#e0503c", blue = "#3f8fe0", green = "#4cb050", yellow = "#e8c040" }
local DEFAULTS = { title = "", color = "", allies = { "" }, neutrals = { "" } }

-- `relations` is what play has set; `friendly_fire` a share.
local shared = common.table("teams")
shared.relations = shared.relations or {}

---@param who Entity|string|nil
---@return string?
local function name_of(who)
    if type(who) == "string" or not who then return who or nil end
    return who.team or nil
end

---@param list any A name, or a list of them.
---@param name string
---@return boolean
local function names(list, name) return list == name or type(list) == "table" and table.find(list, name) ~= nil end

---@param from string
---@param to string
---@return Relation?
local function declared(from, to)
    local section = data.get("team_" .. from)
    return section and (names(section.allies, to) and "ally" or names(section.neutrals, to) and "neutral") or nil
end

---@param a Entity|string|nil
---@param b Entity|string|nil
---@return Relation
function teams.relation(a, b)
    local first, second = name_of(a), name_of(b)
    if not (first and second) then return a ~= nil and a == b and "ally" or "neutral" end
    local row = shared.relations[first]
    return row and row[second]
        or first == second and "ally"
        or declared(first, second)
        or declared(second, first)
        or "enemy"
end

---@param a Entity|string|nil
---@param b Entity|string|nil
---@return boolean
function teams.are_enemies(a, b) return teams.relation(a, b) == "enemy" end

---Sets how two teams stand, both ways. A team can be its own enemy.
---@param a string
---@param b string
---@param relation Relation? With `nil`, the data decides again.
function teams.set_relation(a, b, relation)
    if type(a) ~= "string" or type(b) ~= "string" then error("`set_relation` takes the names of two teams", 2) end
    if relation ~= nil and not RELATIONS[relation] then
        error(("unknown relation `%s`\nhelp: use ally, neutral or enemy"):format(tostring(relation)), 2)
    end
    local rows = shared.relations
    rows[a], rows[b] = rows[a] or {}, rows[b] or {}
    rows[a][b], rows[b][a] = relation, relation
    events.emit("relation_changed", a, b, teams.relation(a, b))
end

---Puts an entity in a team, or in none.
---@param entity Entity
---@param name string?
function teams.set(entity, name)
    local old = entity.team
    if old == name then return end
    entity.team = name
    events.emit("team_changed", entity, name, old)
end

---Returns the team's entities that are not dead, by id. It looks at every entity.
---@param name string
---@return Entity[]
function teams.members(name)
    local members = {}
    for _, entity in ipairs(world.all()) do
        if entity.team == name and not entity.dead then members[#members + 1] = entity end
    end
    return members
end

---@param name string
---@return string
function teams.color(name)
    local color = assert(data.get("team_" .. name, DEFAULTS)).color
    return color ~= "" and color or COLORS[name] or "#c0c0c0"
end

---@param name string
---@return string
function teams.title(name)
    local title = assert(data.get("team_" .. name, DEFAULTS)).title
    return title ~= "" and title or name
end

---@param share number How much of an ally's damage counts; 1 at first.
function teams.set_friendly_fire(share)
    if type(share) ~= "number" or share ~= share or share < 0 then error("friendly fire is a share, from 0", 2) end
    shared.friendly_fire = share
end

---@return number
function teams.friendly_fire() return shared.friendly_fire or 1 end

return teams
