-- The steering of mods/steer with no host: `luajit steer.lua COUNT STEPS`. An entity is a table that holds two tables
-- of x, y and z. The maths is written out, and the script moves the entities itself.
local count, steps = tonumber(arg[1]), tonumber(arg[2])
local SPEED, GAIN, HALF, DT, WARM_UP = 4, 2, 40, 1 / 60, 30

local function triple(x, y, z) return { x = x, y = y, z = z } end
local function coordinate() return (math.random() * 2 - 1) * HALF end
local target = triple(0, 0, 0)

local function update(agent, dt)
    local position, velocity = agent.position, agent.velocity
    local x, y, z = target.x - position.x, target.y - position.y, target.z - position.z
    local scale = SPEED / math.max(math.sqrt(x * x + y * y + z * z), 1e-9)
    local gain = math.min(1, GAIN * dt)
    velocity.x = velocity.x + (x * scale - velocity.x) * gain
    velocity.y = velocity.y + (y * scale - velocity.y) * gain
    velocity.z = velocity.z + (z * scale - velocity.z) * gain
    position.x = position.x + velocity.x * dt
    position.y = position.y + velocity.y * dt
    position.z = position.z + velocity.z * dt
end

math.randomseed(1)
local agents = {}
for index = 1, count do
    agents[index] = { position = triple(coordinate(), coordinate(), coordinate()), velocity = triple(0, 0, 0) }
end

local function play(rounds)
    for _ = 1, rounds do
        for index = 1, count do
            update(agents[index], DT)
        end
    end
end

play(WARM_UP)
local began = os.clock()
play(steps)
local seconds = os.clock() - began

local distance = 0
for _, agent in ipairs(agents) do
    distance = distance + math.sqrt(agent.position.x ^ 2 + agent.position.y ^ 2 + agent.position.z ^ 2)
end
assert(distance / count < HALF / 4, "the entities did not close in on the target")
print("update_ns", seconds * 1e9 / (steps * count))
