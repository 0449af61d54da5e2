-- The senses: sight, for a share of the bots in each tick, and hearing and dangers as they happen.
local common = require("@std/common")
local memory = require("./memory")
local space = require("./space")
local teams = require("@std/teams")
local traits = require("./traits")

local scanners = { TICKS = 15 }

local SECONDS = scanners.TICKS / 60
local NEIGHBOUR_RANGE = 4
local BODY_RANGE = 25
local CROUCHED_RANGE = 0.7
local WARY_GAIN = 2
local KEENEST = 2
local MOST_DANGERS = 128
-- One source is heard this often, however fast it fires.
local TICKS_BETWEEN_NOISES = 24
-- How much the loudest noise of a kind adds to suspicion. Other kinds are alarming at any loudness.
local QUIET = { step = 0.6, engine = 0.5 }

local characters = common.table("characters")

-- Who is online, as of the last census, in lists that run side by side.
local people, places, sides, are_dead = {}, {}, {}, {}
---@type Bot[]
local bots = {}
-- The bots again: by the tick in which they look, and those with an ear for noises, with their places and sides.
---@type Bot[][]
local shifts = {}
---@type Bot[], vector[], (string|false)[]
local ears, ear_places, ear_sides = {}, {}, {}
---@type table<any, table<any, string>>
local relations = {}
---@type table<integer, string>
local recent_noises = {}
local daylight, fog = 1, 0
local views = {}
-- Grenades and fires, for as long as they last.
---@type table[]
local dangers = {}

local function take_census()
    people, places, sides, are_dead, bots, relations = {}, {}, {}, {}, {}, {}
    shifts, ears, ear_places, ear_sides = {}, {}, {}, {}
    for shift = 1, scanners.TICKS do
        shifts[shift] = {}
    end
    daylight, fog = weather.daylight, weather.fog_distance
    local count, present = 0, {}
    for entity in pairs(characters) do
        if entity.alive then
            count = count + 1
            local side = entity.team or false ---@type any
            people[count], places[count], sides[count] = entity, entity.position, side
            are_dead[count] = entity.dead == true
            present[side] = true
            local mind = not entity.dead and not entity.player and entity.mind
            if mind then
                bots[#bots + 1] = entity
                table.insert(shifts[-entity.id % scanners.TICKS + 1], entity)
                if not (mind.contact and mind.contact.is_visible) then
                    local ear = #ears + 1
                    ears[ear], ear_places[ear], ear_sides[ear] = entity, places[count], side
                end
            end
        end
    end
    for index = #dangers, 1, -1 do
        if dangers[index].ends < game.time then table.remove(dangers, index) end
    end
    for side in pairs(present) do
        local row = {}
        for other in pairs(present) do
            row[other] = side and other and teams.relation(side, other) or "neutral"
        end
        relations[side] = row
    end
end

---@param list Entity[]
---@param entity Entity?
local function add_once(list, entity)
    if entity and not table.find(list, entity) then list[#list + 1] = entity end
end

---How far a bot sees in this light and fog.
---@param personality Personality
---@return number
function scanners.range(personality)
    local range = personality.sight_range * (personality.night_sight + (1 - personality.night_sight) * daylight)
    return fog > 0 and math.min(range, fog * 0.8) or range
end

---Fills a bot's view with the few who are worth rays: its target, the two nearest enemies in its cone, one more in
---turn, any player, and a dead friend.
---@param bot Bot
---@param mind Mind
---@return table
local function prepare_view(bot, mind)
    local personality, contact = traits.of(bot), mind.contact
    local view = mind.view or { watcher = bot, candidates = {} }
    mind.view = view
    local eye, facing, range = bot:eye(), bot:aim_direction(), scanners.range(personality)
    local edge = math.cos(math.min(math.pi, (contact and personality.alert_fov or personality.fov) / 2))
    local candidates, row = view.candidates, relations[bot.team or false] or {}
    table.clear(candidates)
    local first, second, other, neighbour, body
    local first_distance, second_distance, neighbour_distance, other_turn = range, range, NEIGHBOUR_RANGE, math.huge
    local count, turn = #people, math.random(#people)
    for index = 1, count do
        local way = places[index] - eye
        local distance = vector.magnitude(way)
        if distance < range then
            local entity, relation = people[index], row[sides[index]]
            if are_dead[index] then
                local is_new = not contact and relation == "ally" and not mind.bodies[entity.id]
                if is_new and distance < BODY_RANGE and vector.dot(way, facing) > edge * distance then body = entity end
            elseif entity ~= bot then
                if distance < neighbour_distance then
                    neighbour, neighbour_distance = entity, distance
                end
                if relation == "enemy" and (distance < 1.2 or vector.dot(way, facing) > edge * distance) then
                    if distance < first_distance then
                        first, first_distance, second, second_distance = entity, distance, first, first_distance
                    elseif distance < second_distance then
                        second, second_distance = entity, distance
                    end
                    if (index + turn) % count < other_turn then
                        other, other_turn = entity, (index + turn) % count
                    end
                    if entity.player then add_once(candidates, entity) end
                end
            end
        end
    end
    add_once(candidates, contact and contact.entity)
    add_once(candidates, first)
    if not (contact and contact.is_visible) then
        add_once(candidates, second)
        add_once(candidates, other)
    end
    add_once(candidates, body)
    mind.neighbour = neighbour
    -- It keeps sight of its target beyond where it would have noticed it.
    view.eye, view.range = eye, range * 1.5
    return view
end

---Returns the awareness that a second of seeing someone adds.
---@param bot Bot
---@param mind Mind
---@param entity Entity
---@param exposure number
---@return number
local function gain(bot, mind, entity, exposure)
    local personality = traits.of(bot)
    local range, rate = scanners.range(personality), exposure * (entity.visibility or 1)
    if entity.stance == "crouch" then
        range, rate = range * CROUCHED_RANGE, rate * personality.crouch_sight
    end
    local share = vector.magnitude(entity.position - bot.position) / range
    if share > 1 then return 0 end
    local speed = vector.magnitude((entity.vehicle or entity).velocity)
    rate = rate * (1 + math.min(speed, 10) * personality.motion_sight)
    if game.time < mind.wary_until then rate = rate * WARY_GAIN end
    return rate / (personality.notice_near + (personality.notice_far - personality.notice_near) * share)
end

---@param bot Bot
---@param mind Mind
---@param view table
local function take_in(bot, mind, view)
    local now = game.time
    for _, contact in ipairs(mind.contacts) do
        contact.is_visible = false
    end
    for index, entity in ipairs(view.seen) do
        if not entity.alive then -- a handler of an earlier bark may have removed it
            break
        elseif not entity.dead then
            local exposure, known = view.exposures[index], memory.find(mind, entity)
            local is_sure = known and known.awareness >= 1
            local amount = is_sure and 1 or gain(bot, mind, entity, exposure) * SECONDS
            if amount > 0 then
                local contact = memory.notice(mind, entity, entity.position, amount)
                if not is_sure or now - contact.seen_at > 1.5 then contact.seen_since = now end
                contact.is_visible, contact.seen_at, contact.exposure = true, now, exposure
            end
        elseif not mind.contact and not mind.bodies[entity.id] then
            mind.bodies[entity.id] = true
            bot:send("perceive", { kind = "body", source = entity })
        end
    end
end

---Tells a bot of the danger that it is deepest in.
---@param bot Bot
local function scan_dangers(bot)
    local position, worst, worst_depth = bot.position, nil, -1
    for _, danger in ipairs(dangers) do
        local depth = danger.radius - vector.magnitude(danger.position - position)
        if depth > worst_depth then
            worst, worst_depth = danger, depth
        end
    end
    if not worst then return end
    local stimulus = table.clone(worst)
    stimulus.kind, stimulus.seconds = "danger", worst.ends - game.time
    bot:send("perceive", stimulus)
end

---Has the bots whose turn it is look around.
function scanners.look()
    local tick = game.tick
    if tick % scanners.TICKS == 1 or #shifts == 0 then take_census() end
    if tick % TICKS_BETWEEN_NOISES == 0 then table.clear(recent_noises) end
    table.clear(views)
    for _, bot in ipairs(shifts[tick % scanners.TICKS + 1]) do
        if bot.online and not bot.dead then views[#views + 1] = prepare_view(bot, bot.mind) end
    end
    if #views == 0 then return end
    senses.see_many(views)
    for _, view in ipairs(views) do
        if view.watcher.alive then take_in(view.watcher, view.watcher.mind, view) end
        if #dangers > 0 and view.watcher.alive then scan_dangers(view.watcher) end
    end
end

---@param position vector
---@param radius number
---@param source? Entity
---@param kind? string
function scanners.hear(position, radius, source, kind)
    if #ears == 0 then return end
    kind = kind or "other"
    if source and not source.alive then source = nil end
    source = source and (source.driver or source)
    local row, quiet = source and relations[source.team or false], QUIET[kind]
    if source and not quiet then
        if recent_noises[source.id] == kind then return end
        recent_noises[source.id] = kind
    end
    local listeners, keenest, now = nil, 0, game.time
    for index, place in ipairs(ear_places) do
        local distance = vector.magnitude(place - position)
        -- Friends' steps mean nothing.
        if distance < radius * KEENEST and not (quiet and row and row[ear_sides[index]] ~= "enemy") then
            local bot = ears[index]
            local mind = bot.mind
            -- One who is already searching listens only for whom it is after.
            local cares = bot.online and bot ~= source and (not mind.contact or mind.contact.entity == source)
            if
                cares and (now >= mind.deaf_until or not (quiet or mind.clue and mind.clue.is_urgent or mind.contact))
            then
                local hearing = math.min(traits.of(bot).hearing, KEENEST)
                if distance < radius * hearing then
                    listeners, keenest = listeners or {}, math.max(keenest, hearing)
                    listeners[#listeners + 1] = bot
                end
            end
        end
    end
    if not listeners then return end
    local heard, loudness = senses.hear(position, radius * keenest, listeners, { source = source })
    for index, bot in ipairs(heard) do
        ---@cast bot Bot
        local level = bot.alive and 1 - (1 - loudness[index]) * keenest / math.min(traits.of(bot).hearing, KEENEST) or 0
        if level > 0 then
            bot.mind.deaf_until = game.time + (quiet and 0.3 or 1)
            -- A friend's shots point to what the friend is shooting at.
            local shared = source and source.mind and source.mind.contact
            local is_friend = row and row[bot.team or false] == "ally"
            local place = is_friend and shared and shared.position or position
            bot:send("perceive", {
                kind = "sound",
                source = source,
                position = space.scatter(place, space.distance(bot.position, place) * 0.1),
                strength = quiet and quiet * level or 1,
            })
        end
    end
end

---@param position vector
---@param radius number
---@param seconds? number
---@param source? Entity
function scanners.warn(position, radius, seconds, source)
    if #dangers >= MOST_DANGERS then table.remove(dangers, 1) end
    dangers[#dangers + 1] = { position = position, radius = radius, ends = game.time + (seconds or 3), source = source }
end

---Returns one of a bot's nearer enemies, seen or not, for a hunter to drift toward.
---@param bot Bot
---@param center vector
---@param radius number
---@return vector?
function scanners.scent(bot, center, radius)
    local row, position, best, best_cost = relations[bot.team or false] or {}, bot.position, nil, math.huge
    for index, place in ipairs(places) do
        if row[sides[index]] == "enemy" and not are_dead[index] and space.distance(place, center) < radius then
            local cost = space.distance(place, position) * (1 + math.random())
            if cost < best_cost then
                best, best_cost = place, cost
            end
        end
    end
    return best
end

---@return Bot[]
function scanners.bots() return bots end

return scanners
