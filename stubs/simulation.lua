---@meta _
-- Generated from api/src. To write it again: TIDELOCK_BLESS=1 cargo test generated

---Classes and entities. A class is named `mod_id:name`; within its mod the bare name will do. An entity is online near an observer, and everywhere until the first observer is added.
---@class worldlib
world = {}

---Declares a class, and returns `def`, which is read when all mods have loaded.
---
---```lua
---world.class("ball", {
---    properties = { bounces = 0 },
---    body = { kind = "dynamic", shape = "sphere", radius = 0.3, restitution = 0.8 },
---    model = { shape = "sphere", radius = 0.3, color = "#e0a030" },
---    on_collision = function(self) self.bounces = self.bounces + 1 end,
---})
---```
---@param name string
---@param def Class
---@return Class
function world.class(name, def) end

---Declares properties, callbacks and methods that classes can include through `components`.
---@param name string
---@param def Class
---@return Class
function world.component(name, def) end

---Changes a class or a component, and so its subclasses. Tables merge by key, in load order; lists are replaced.
---@param class string
---@param def Class
function world.patch(class, def) end

---Makes an entity of a class or an archetype, runs its `on_spawn`, emits `entity_spawned`, and enters its first
---state.
---@param class string
---@param fields? SpawnFields
---@return Entity
function world.spawn(class, fields) end

---Adds the entities of a level file to the world, and returns them. All exist and are linked before any
---`on_spawn` runs. A bad entry is reported and left out.
---@param path string
---@return Entity[]
function world.load_level(path) end

---Returns the living entity with an id, or `nil`.
---@param id integer
---@return Entity?
function world.get(id) end

---Returns the oldest living entity with a name, or `nil`.
---@param name string
---@return Entity?
function world.find(name) end

---Returns the living entities by id: all, or those of a class with its subclasses, or those with a component.
---@param class? string
---@return Entity[]
function world.all(class) end

---Returns how many entities `world.all` would.
---@param class? string
---@return integer
function world.count(class) end

---Returns the entities whose centres are within `radius`, nearest first. A string as the filter is a class.
---
---```lua
---world.class("bush", {})
---events.on("start", function()
---    local ripe = world.spawn("bush", { position = vector.create(9, 0, 0), tags = { "food" } })
---    assert(world.near(vector.zero, 50, { tag = "food", limit = 1 })[1] == ripe)
---end)
---```
---@param position vector
---@param radius number
---@param filter? string|NearFilter
---@return Entity[]
function world.near(position, radius, filter) end

---Makes an entity an observer, until it is destroyed. What a player possesses is one already.
---@param entity Entity
function world.add_observer(entity) end

---Undoes `world.add_observer`.
---@param entity Entity
function world.remove_observer(entity) end

---Returns where the observers are, the players first.
---@return vector[]
function world.observers() end

---Returns the metres from a place to the nearest observer, or `math.huge` if there is none.
---@param position vector
---@return number
function world.observer_distance(position) end

---Levels that are a grid of sectors. A sector is named by two whole numbers, X and Z.
---@class sectorslib
sectors = {}

---Returns the X and Z of the sector that a position is in, or `nil` if there is none.
---@param position vector
---@return integer?
---@return integer?
function sectors.at(position) end

---Returns how far a sector has come, or `nil` if there is no such sector. One that has `failed` is in, but its
---files could not be read.
---@param x number
---@param z number
---@return "unloaded"|"loading"|"loaded"|"failed"?
function sectors.state(x, z) end

---Returns the entity that is a sector's terrain, from the first time that it loads.
---@param x number
---@param z number
---@return Entity?
function sectors.ground(x, z) end

---Loads a sector wherever the observers are, and keeps it until this mod releases it. It comes before those that
---are only near, but stays within `stream_memory_mb`.
---@param x number
---@param z number
function sectors.keep(x, z) end

---Undoes this mod's `sectors.keep`.
---@param x number
---@param z number
function sectors.release(x, z) end

---Returns the bytes that sectors count for now, and the most that `stream_memory_mb` allows. Both are the same
---in every run.
---@return integer
---@return integer
function sectors.memory() end

---Delayed calls. A delay rounds to the nearest tick, and to at least one.
---@class timerlib
timer = {}

---Calls `callback` once, with the arguments.
---@param seconds number
---@param callback function
---@param ... any
---@return Handle
function timer.after(seconds, callback, ...) end

---Calls `callback` again and again, until it is cancelled. Top-level code may declare one.
---
---```lua
---timer.every(60, function() log.info("a minute has passed") end)
---```
---@param seconds number
---@param callback function
---@param ... any
---@return Handle
function timer.every(seconds, callback, ...) end

---Functions that can wait. A task in the middle of a wait survives saves and reloads.
---@class tasklib
task = {}

---Starts a task, and runs it at once to its first wait.
---
---```lua
---events.on("start", function()
---    task.spawn(function()
---        for count = 3, 1, -1 do
---            print(count)
---            task.wait(1)
---        end
---    end)
---end)
---```
---@param callback function
---@param ... any
---@return Handle
function task.spawn(callback, ...) end

---Starts a task in place of this mod's task of the same name.
---@param name string
---@param callback function
---@param ... any
---@return Handle
function task.start(name, callback, ...) end

---Returns this mod's running task of that name, or `nil`.
---@param name string
---@return Handle?
function task.find(name) end

---Suspends the task; by default for one tick.
---@param seconds? number
---@return any ...
function task.wait(seconds) end

---Suspends the task until an event. Returns the event's arguments, or `true` if it has none; after `timeout`
---seconds, returns nothing.
---
---```lua
---game.mode("siege", {
---    run = function()
---        local gate = task.wait_for("gate_opened", 10)
---        print(gate and "they are in" or "the gate has held")
---    end,
---})
---```
---@param event string
---@param timeout? number
---@return any ...
function task.wait_for(event, timeout) end

---Pure functions on other threads.
---@class jobslib
jobs = {}

---Calls the function that a module returns, on another thread, with a copy of `input`. The task waits, and gets a
---copy of the result after a fixed delay; an error in the job is raised here. The module is named as for `require`.
---It sees no world, and keeps nothing from one job to the next.
---@param module string
---@param input any
---@param options? JobOptions
---@return any ...
function jobs.run(module, input, options) end

---The game as a whole: its time, mode, players, services and saves.
---@class gamelib
---@field tick integer # 0 at the start; the first tick is 1, and there are 60 a second.
---@field time number # Seconds of game time.
---@field current_mode? string # The full name of the mode.
---@field level? string # The full path of the mode's level, or of the one that `--level` put in its place.
game = {}

---Declares a game mode, and returns `def`.
---
---```lua
---game.mode("sprint", {
---    title = "Sprint",
---    description = "Get as far as you can in half a minute.",
---    run = function()
---        task.wait(30)
---        print("time is up")
---    end,
---})
---```
---@param name string
---@param def Mode
---@return Mode
function game.mode(name, def) end

---Changes a mode, and so those that extend it.
---@param mode string
---@param def Mode
function game.patch(mode, def) end

---After this tick: ends the mode and its `run`, destroys all entities, and starts the mode named, which may be
---the same. Mods keep their variables.
---@param name string
function game.set_mode(name) end

---Returns the players who are in the game, by id, without the spectators. On a dedicated server there may be none.
---@return Player[]
function game.players() end

---Returns those who only watch, by id.
---@return Player[]
function game.spectators() end

---Offers any value to all mods under a name. Where several mods offer one, the last loaded wins.
---@param name string
---@param service any
function game.provide(name, service) end

---Returns what a mod has provided under a name, or `nil`.
---@param name string
---@return any
function game.service(name) end

---Saves the game in a slot, after this tick.
---@param slot string
function game.save(slot) end

---Loads a slot, after this tick. If that fails, the game goes on.
---@param slot string
function game.load(slot) end

---Writes a level's TOML, after this tick, as `levels/NAME.toml` of the mod `my_levels` in the first mods folder, and
---returns that level's path. A level of that name is kept as `NAME.toml.old`. It is for editors.
---@param name string
---@param text string
---@return string
function game.write_level(name, text) end

---Ends the program, after this tick.
function game.quit() end

---Queries, explosions, joints and gravity. Queries see bodies as of the last physics step, spawn or teleport.
---@class physicslib
---@field gravity vector # Metres a second, each second; 9.81 down in a new game. Top-level code always reads that.
physics = {}

---Returns the first thing that a ray hits, or `nil`. It passes out of any body that it starts in.
---
---```lua
---local function can_see(watcher, target)
---    local hit = physics.raycast(watcher.position, target.position - watcher.position, 50, { ignore = watcher })
---    return hit ~= nil and hit.entity == target
---end
---
---world.class("crate", { body = { shape = "box" } })
---events.on("start", function()
---    assert(can_see(world.spawn("crate"), world.spawn("crate", { position = vector.create(9, 0, 0) })))
---end)
---```
---@param origin vector
---@param direction vector
---@param distance number
---@param filter? Filter
---@return Hit?
function physics.raycast(origin, direction, distance, filter) end

---Casts up to 10,000 rays on all threads, and returns a hit or `false` for each.
---
---```lua
---events.on("start", function()
---    local down = { origin = vector.create(0, 9, 0), direction = vector.create(0, -1, 0), distance = 20 }
---    assert(#physics.raycast_many({ down, down }) == 2)
---end)
---```
---@param rays Ray[]
---@param filter? Filter
---@return (Hit|false)[]
function physics.raycast_many(rays, filter) end

---Returns the first thing that a shape meets as it moves up to 1,000 m, or `nil`. The hit's `distance` is how far
---it gets. `rotation` turns the shape.
---@param shape Shape
---@param origin vector
---@param direction vector
---@param distance number
---@param filter? Filter
---@param rotation? vector
---@return Hit?
function physics.shapecast(shape, origin, direction, distance, filter, rotation) end

---The same for a sphere.
---@param origin vector
---@param radius number
---@param direction vector
---@param distance number
---@param filter? Filter
---@return Hit?
function physics.spherecast(origin, radius, direction, distance, filter) end

---Returns, by id, the entities whose bodies touch an upright shape.
---@param shape Shape
---@param position vector
---@param filter? Filter
---@return Entity[]
function physics.overlap(shape, position, filter) end

---Returns where a shape would end up if it moved like a character, and whether it would stand on something. It
---changes nothing. Have the filter ignore the mover itself.
---@param shape Shape
---@param position vector
---@param motion vector
---@param filter? Filter
---@return vector
---@return boolean
function physics.slide(shape, position, motion, filter) end

---Returns the height of the water's surface above or below a position, with its waves: the sea's or that of a
---`water` slot, whichever is higher. It is `nil` where there is neither, and takes no notice of the ground.
---
---```lua
---events.on("start", function()
---    weather.sea_level = -2
---    assert(physics.water_level(vector.zero) == -2)
---end)
---```
---@param position vector
---@return number?
function physics.water_level(position) end

---Pushes the bodies and ragdolls within a radius, by how exposed and how near each is, and breaks off the parts
---that are too weak. Returns them nearest first, without terrain and what is wholly covered. It deals no damage.
---@param center vector
---@param radius number
---@param options? ExplosionOptions
---@return Exposure[]
function physics.explode(center, radius, options) end

---Joins an entity's body to another's, or with `nil` to the world. Only dynamic bodies are moved by it. It lasts
---until it breaks, or it or either entity is destroyed.
---@param kind "fixed"|"ball"|"hinge"|"slider"|"rope"|"spring"
---@param entity Entity
---@param other? Entity
---@param options? JointOptions
---@return Joint
function physics.joint(kind, entity, other, options) end

---Ways over the static bodies that are online. Results are on the ground; arguments may be above or below it.
---@class navlib
nav = {}

---Sets who walks, wherever no agent is given. It belongs in top-level code; for each key, the last mod wins.
---
---```lua
---nav.configure({ radius = 0.3, slope = math.rad(40) })
---```
---@param agent NavAgent
function nav.configure(agent) end

---Suspends the task, and returns the start, corners and end of a way, and whether it reaches `to`. If it does not,
---it ends as near as it got. With no walkable ground at `from`, there are no points.
---
---```lua
---world.class("floor", { body = { shape = "box", size = vector.create(40, 1, 40) } })
---events.on("start", function()
---    world.spawn("floor")
---    task.spawn(function()
---        local points, is_complete = nav.path(vector.create(2, 1, 2), vector.create(12, 1, 9))
---        assert(points and #points == 2 and is_complete)
---    end)
---end)
---```
---@param from vector
---@param to vector
---@param options? PathOptions
---@return vector[]?
---@return boolean
function nav.path(from, to, options) end

---Calls `callback(points, is_complete)` with what `nav.path` would return, on the tick when that would.
---@param from vector
---@param to vector
---@param callback function
---@param options? PathOptions
---@return Handle
function nav.request(from, to, callback, options) end

---Returns the nearest walkable point within `range` in X and Z, or `nil`. The range is 4 by default, and up to 64.
---@param point vector
---@param range? number
---@param agent? NavAgent
---@return vector?
function nav.nearest(point, range, agent) end

---Returns a walkable point within `radius` in X and Z, or `nil` if a few tries find none. No path need lead to it.
---It draws on the mod's `math.random`.
---@param center vector
---@param radius number
---@param agent? NavAgent
---@return vector?
function nav.random(center, radius, agent) end

---Returns whether a straight walk arrives, and where it ends, after 200 m at most. With no walkable ground at
---`from`, it ends nowhere.
---@param from vector
---@param to vector
---@param agent? NavAgent
---@return boolean
---@return vector?
function nav.straight(from, to, agent) end

---Returns the outline of the walkable ground within `radius`, up to 64, for a debug view: two points for each line.
---@param center vector
---@param radius number
---@param agent? NavAgent
---@return vector[]
function nav.edges(center, radius, agent) end

---Sight and hearing. Characters, ragdolls and triggers hide nothing, nor does what either end is attached to. Entities that are destroyed or offline are passed over.
---@class senseslib
senses = {}

---Returns those of the candidates that the watcher sees, nearest first, and the share of each that shows.
---
---```lua
---world.class("person", { body = { kind = "character", shape = "capsule", radius = 0.4, height = 1.8 } })
---events.on("start", function()
---    local guard, thief = world.spawn("person"), world.spawn("person", { position = vector.create(0, 0, -9) })
---    local seen, exposures = senses.see(guard, { fov = math.rad(120), range = 40 }, world.all("person"))
---    assert(seen[1] == thief and exposures[1] == 1)
---end)
---```
---@param watcher Entity
---@param view Sight
---@param candidates Entity[]
---@return Entity[]
---@return number[]
function senses.see(watcher, view, candidates) end

---Looks around for many watchers, on all threads. It fills each view's `seen` and `exposures`, and reuses those
---tables. A watcher that is destroyed sees nothing.
---@param views Sight[]
function senses.see_many(views) end

---Returns those of the listeners that hear a sound, loudest first, and the loudness for each: 1 at the sound, and
---falling evenly to 0 at `radius`, which walls shorten.
---@param position vector
---@param radius number
---@param listeners Entity[]
---@param options? HearOptions
---@return Entity[]
---@return number[]
function senses.hear(position, radius, listeners, options) end

---Players' input. Scripts handle it with `input.on`, or read it with `player:action`.
---@class inputlib
input = {}

---Declares an action. All mods share one space of names, and the last to declare one sets its keys.
---
---```lua
---input.action("jump", { label = "Jump", keys = { "space", "pad_a" } })
---input.action("move", { left = "a", right = "d", down = "s", up = "w", stick = "left" })
---```
---@param name string
---@param def? Action
function input.action(name, def) end

---Declares a context, which `player:set_context` switches. Declare it before its actions.
---
---```lua
---input.context("car", { label = "Driving", exclusive = true })
---input.action("horn", { keys = "space", context = "car" })
---```
---@param name string
---@param def? InputContext
function input.context(name, def) end

---Calls `callback(player, value, seconds)` early in each tick in which a player's action is in that phase.
---`seconds` is how long it has been held.
---
---```lua
---input.action("revive", { keys = "e", hold = 2 })
---input.on("revive", "triggered", function(player) print(player.name, "is back") end)
---```
---@param name string
---@param phase "started"|"ongoing"|"triggered"|"completed"|"canceled"
---@param callback function
---@return Handle
function input.on(name, phase, callback) end

---Messages from clients.
---@class netlib
net = {}

---Calls `callback(player, ...)` for each `net.send` of that name. A client can send anything, so say in `options`
---what you accept; any other message is dropped, with one warning.
---
---```lua
---net.on("buy", function(player, item, count) print(player.name, item, count) end, {
---    args = { { type = "string", choices = { "bread", "rope" } }, { type = "integer", min = 1, max = 10 } },
---    rate = 2,
---})
---```
---@param name string
---@param callback function
---@param options? MessageOptions
---@return Handle
function net.on(name, callback, options) end

---The lines that the host shows over the game. The `chat` event has what players type.
---@class chatlib
chat = {}

---Shows a line of plain text to everyone, or only to some players. It raises no `chat` event.
---
---```lua
---events.on("player_joined", function(player) chat.say("Welcome, " .. player.name, player) end)
---```
---@param text string
---@param to? Player|Player[]
function chat.say(text, to) end

---Additions to the console. A bare name means the host's, else that of the last mod to declare it; `MOD_ID:name` always means that mod's.
---@class consolelib
console = {}

---Declares a command. `callback` gets the words after it, as strings.
---
---```lua
---console.command("census", "Counts the entities.", function() print(world.count()) end)
---```
---@param name string
---@param help string
---@param callback function
function console.command(name, help, callback) end

---Declares a variable of the type of `default`: a number, a boolean or a string. Read its `value` when you need it.
---@param name string
---@param default any
---@param help? string
---@return Variable
function console.var(name, default, help) end

---Returns the value of any mod's variable, or of one of the simulation's, such as `switch_distance`; else `nil`.
---@param name string
---@return any
function console.get(name) end

---Sets such a variable, as the console would.
---@param name string
---@param value any
function console.set(name, value) end

---What players see for a moment. It changes nothing in the game, and is not saved. From the simulation all players see it, and from a client only its own.
---@class effectslib
effects = {}

---Throws out particles, the `count` of each layer at once.
---
---```lua
---local particles = require("@std/particles")
---timer.every(2, function() effects.burst(particles.explosion, vector.create(0, 1, 0), { scale = 2 }) end)
---```
---@param particles Emitter|Emitter[]
---@param position vector
---@param options? BurstOptions
function effects.burst(particles, position, options) end

---Marks the surfaces at a point. `normal` is the way that they face.
---@param position vector
---@param normal vector
---@param options? DecalOptions
function effects.decal(position, normal, options) end

---Shows a glowing line that fades.
---@param from vector
---@param to vector
---@param options? BeamOptions
function effects.beam(from, to, options) end

---Sends a glowing streak from one point to another.
---@param from vector
---@param to vector
---@param options? TracerOptions
function effects.tracer(from, to, options) end

---Lights the surroundings for a moment.
---@param position vector
---@param options? FlashOptions
function effects.flash(position, options) end

---Shows a model of up to 64 slots for a while. It may fly and tumble, and passes through everything.
---@param model Model
---@param position vector
---@param options? ModelEffectOptions
function effects.model(model, position, options) end

---Draws a thin line.
---@param from vector
---@param to vector
---@param options? DebugOptions
function effects.debug_line(from, to, options) end

---Draws an arrow.
---@param from vector
---@param to vector
---@param options? DebugOptions
function effects.debug_arrow(from, to, options) end

---Draws the edges of a box, whose `size` is edge to edge.
---@param center vector
---@param size vector
---@param options? DebugOptions
function effects.debug_box(center, size, options) end

---Draws three circles around a sphere.
---@param center vector
---@param radius number
---@param options? DebugOptions
function effects.debug_sphere(center, radius, options) end

---Ends all effects, decals among them, as a change of mode does.
function effects.clear() end

---One weather for the whole world, which lasts through saves and changes of mode. The fields give the time of day, the sky and the wind as they are now.
---@class weatherlib
---@field time_of_day number # Hours since midnight, from 0 up to 24.
---@field day integer # Which day it is, from 1.
---@field day_length number # Seconds from one midnight to the next; 0 while the clock stands still.
---@field daylight number # From 0 by night to 1 by day. It is 0.5 at sunrise and at sunset.
---@field sun_direction vector # Toward the sun, which by night is below the horizon.
---@field sun_heading number # The yaw by which the sun's path is turned.
---@field clouds number # How much of the sky is cloud, from 0 to 1.
---@field rain number # From 0 to 1, a downpour.
---@field wetness number # How wet things are, from 0 to 1. They soak in 10 seconds and dry in 60.
---@field fog_distance number # Metres at which fog hides everything; 0 for no fog.
---@field wind vector # Metres a second, without gusts.
---@field gusts number # The share of its speed by which the wind rises and falls.
---@field current_wind vector # Metres a second at this moment, with gusts.
---@field lightning number # Strikes a minute, on average.
---@field flash number # How bright lightning is at this moment, from 0 to 1.
---@field sea_level? number # The height of the sea, if there is one.
weather = {}

---Changes the keys that are given: at once, or evenly over some seconds.
---
---```lua
---events.on("start", function()
---    weather.set({ time_of_day = 17, day_length = 1200 })
---    weather.set({ rain = 1, wind = vector.create(8, 0, 3) }, 30)
---end)
---```
---@param change WeatherChange
---@param seconds? number
function weather.set(change, seconds) end

---Brings back, at once, the fine and still morning of a new game.
function weather.reset() end

---Sounds for the players to hear. They are saved with the game, and end at the same tick with or without a device.
---@class soundlib
sound = {}

---Plays a WAV or Ogg Vorbis file. A loop goes on until it is stopped, its entity is destroyed or the mode changes.
---
---```lua
---events.on("shot_fired", function(shooter)
---    sound.play("sounds/rifle.wav", { entity = shooter, range = 200, pitch_variation = 0.05 })
---end)
---```
---@param file string
---@param options? SoundOptions
---@return Sound
function sound.play(file, options) end

---Returns the seconds that a file lasts at pitch 1.
---@param file string
---@return number
function sound.length(file) end

---Tests. It exists only under `tidelock test`, which runs the files in a mod's `tests/`; see [Testing](testing.md).
---@class testlib
---@overload fun(name: string, options: TestOptions|function, body?: function)
test = {}

---Fails unless `callback` raises an error whose message has `text` in it. Returns the message, without its place.
---@param callback function
---@param text? string
---@return string
function test.errors(callback, text) end

---Calls `condition` now and in each tick until it returns a true value, and returns that. Fails after `seconds`: by default 10.
---@param condition function
---@param seconds? number
---@return any
function test.wait_until(condition, seconds) end

---Fails unless the values are equal. Tables with no metatable are compared by their contents.
---@param actual any
---@param expected any
---@param message? string
function test.equal(actual, expected, message) end

---The same as `test.equal`, but numbers and vectors, in tables too, may be `margin` apart: by default 0.001.
---@param actual any
---@param expected any
---@param margin? number
---@param message? string
function test.near(actual, expected, margin, message) end

---Waits for a number of ticks, from 1 up.
---@param count integer
function test.ticks(count) end

---Holds one of the local player's actions for a tick and releases it in the next, and waits for both.
---@param name string
---@param x? number
---@param y? number
function test.press(name, x, y) end

---Holds an action from the next tick until it is released, and returns at once. A button takes no number, an axis
---takes `x` (by default 1), and a 2D axis takes both.
---@param name string
---@param x? number
---@param y? number
function test.hold(name, x, y) end

---Puts an action at rest from the next tick, and returns at once.
---@param name string
function test.release(name) end

---After this tick, writes a save and loads it. The test goes on in the next.
function test.save_and_load() end

---After this tick, reloads the mods. The test goes on in the next.
function test.reload() end

---Returns the local player.
---@return Player
function test.player() end

---The running mod. It also has the fields of a `ModInfo`. `migration` and `rename_class` carry its old saves over.
---@class modlib
---@field id string # Its id.
---@field name string # Its name for players.
---@field version string # Its version, such as `"1.2.0"`.
---@field settings table<string, any> # The settings that its manifest declares; read-only.
---@field shared table # Plain data that the simulation writes and every client can read.
mod = {}

---Describes a mod that is part of this game, or returns `nil`.
---@param id string
---@return ModInfo?
function mod.find(id) end

---Returns the id of the nearest other mod among the callers of the running function; if there is none, that of
---the mod whose callback is running.
---@return string
function mod.caller() end

---Gives a table that loading made a lasting name, and returns it. Saves then find it by that name, wherever
---the code has moved it.
---
---```lua
---local scores = mod.keep("scores", {})
---```
---@param key string
---@param value any
---@return any
function mod.keep(key, value) end

---Declares a step for saves made before `version`. It runs once, after the restore and before `load_state`, and may
---touch the world. `step(data, old)` gets what `save_state` wrote, and the saved variables by file, even those that
---the code no longer has. If it fails, the save is not loaded.
---
---```toml example/mod.toml
---version = "2.0.0"
---```
---
---```lua
---local score = 0
---mod.migration("2.0", function(_, old) score = old["init.lua"].kills * 10 end)
---```
---@param version string
---@param step function
function mod.migration(version, step) end

---Declares that saved entities of a class that no longer exists belong to another.
---@param old string
---@param new string
function mod.rename_class(old, new) end

---Named events. All mods share one space of names.
---@class eventslib
events = {}

---Calls `callback` at each event of that name. Handlers run at once, in load order, each protected from the
---others' errors.
---
---```lua
---events.on("start", function() print("a new game, or this mod's first time in it") end)
---```
---@param name string
---@param callback function
---@return Handle
---@overload fun(name: "mods_loaded", callback: fun()): Handle
---@overload fun(name: "start", callback: fun()): Handle
---@overload fun(name: "tick", callback: fun(dt: number)): Handle
---@overload fun(name: "entity_spawned", callback: fun(entity: Entity)): Handle
---@overload fun(name: "entity_destroyed", callback: fun(entity: Entity)): Handle
---@overload fun(name: "state_left", callback: fun(entity: Entity, state: string)): Handle
---@overload fun(name: "state_entered", callback: fun(entity: Entity, state: string)): Handle
---@overload fun(name: "player_joined", callback: fun(player: Player)): Handle
---@overload fun(name: "player_left", callback: fun(player: Player)): Handle
---@overload fun(name: "player_forgotten", callback: fun(player: Player)): Handle
---@overload fun(name: "spectator_joined", callback: fun(spectator: Player)): Handle
---@overload fun(name: "spectator_left", callback: fun(spectator: Player)): Handle
---@overload fun(name: "chat", callback: fun(line: ChatLine)): Handle
---@overload fun(name: "sector_loaded", callback: fun(x: number, z: number)): Handle
---@overload fun(name: "sector_unloaded", callback: fun(x: number, z: number)): Handle
---@overload fun(name: "save_state", callback: fun(data: table)): Handle
---@overload fun(name: "load_state", callback: fun(data: table)): Handle
---@overload fun(name: "mods_changed", callback: fun(changes: table[])): Handle
function events.on(name, callback) end

---Runs an event's handlers with the given arguments, then wakes the tasks that wait for it.
---@param name string
---@param ... any
function events.emit(name, ...) end

---Lines for the console and standard error, each marked with its mod.
---@class loglib
log = {}

---Logs news.
---@param ... any
function log.info(...) end

---Logs something that may be wrong.
---@param ... any
function log.warn(...) end

---Logs something that is wrong. The callback goes on.
---@param ... any
function log.error(...) end

---Writes one line to standard output, with tabs between the values.
---@param ... any
function print(...) end

---Turns a value into text. An object shows a serial number, which saves keep, rather than an address.
---@param value any
---@return string
function tostring(value) end

---Runs a script once, and returns what it returned. The name is `"./near"`, `"lib.json"` (from the mod's root),
---`"@other_mod"`, `"@other_mod/file"` or `"@std/name"`.
---@param name string
---@return any
function require(name) end

---Compiles source, or what a function returns piece by piece. Returns the chunk, or `nil` and the error. The
---chunk sees `env`, or else the mod's globals. `mode` is ignored.
---@param source any
---@param name? string
---@param mode any
---@param env? table
---@return function?
---@return string?
function load(source, name, mode, env) end

---Compiles source. Returns the chunk, or `nil` and the error.
---@param source string
---@param name? string
---@return function?
---@return string?
function loadstring(source, name) end

---With `"count"`, returns the kibibytes of Lua memory in use. With `"collect"` or nothing, collects all garbage.
---The host paces the collector, so other options do nothing.
---@param option? string
---@return number
function collectgarbage(option) end

---Output, for libraries that expect it. `io.stdout` and `io.stderr` have the methods `write` and `flush`; what goes to the second is logged as a warning. There are no files.
---@class iolib
io = {}

---Writes strings and numbers to standard output. A line appears when it ends, or else after the tick or frame.
---@param ... any
function io.write(...) end

---The sections of all mods' `data/` files. Their names ignore case, and their tables are read-only.
---@class datalib
data = {}

---Returns a section, or `nil`. It is the same table each time, and follows edits to the files.
---
---With `defaults`, returns a new table, even if there is no such section: a key has the type of its default, and
---the default's value if the section lacks it.
---
---```lua
---local rifle = data.get("long_rifle", { damage = 10, ammo = { "ball" }, muzzle = vector.create(0, 0, -1) })
---print(rifle.damage, #rifle.ammo)
---```
---@param section string
---@param defaults? table
---@return table?
function data.get(section, defaults) end

---Returns the names of all sections, or of those that inherit from `parent`, directly or not; sorted, and in
---lower case.
---@param parent? string
---@return string[]
function data.sections(parent) end

---Reads one file from any folder, with its includes and patches. Returns its sections by their names in lower
---case, or `nil` and the reason.
---@param path string
---@return table?
---@return string?
function data.load(path) end

---Returns where a key, own or inherited, was last set, or `nil`. Dots lead into tables, as in `"gait.speed"`.
---With no key, returns where the section is defined.
---@param section string
---@param key? string
---@return Origin?
function data.origin(section, key) end

---Defines a section while mods load, as a data file of this mod would. `extends` names its parents.
---
---```lua
---for level = 1, 3 do
---    data.add("potion_" .. level, { healing = 10 * level })
---end
---```
---@param section string
---@param keys table
function data.add(section, keys) end

---Changes a section while mods load, and so those that inherit from it. Tables merge by key; lists are replaced.
---@param section string
---@param keys table
function data.patch(section, keys) end

---The files of all mods, after overrides. A path is `MOD_ID/PATH`, or starts at the calling mod's root.
---@class vfslib
vfs = {}

---Returns a file's bytes, or `nil` and the reason.
---@param path string
---@return string?
---@return string?
function vfs.read(path) end

---Returns whether a file exists.
---@param path string
---@return boolean
function vfs.exists(path) end

---Returns the full paths of what a folder holds, sorted. Those of folders end in `/`.
---@param folder string
---@return string[]
function vfs.list(folder) end

---Returns a number from 0 up to 1; or a whole number from 1 to `first`, or from `first` to `last`.
---@param first? integer
---@param last? integer
---@return number
function math.random(first, last) end

---Starts the mod's stream again from a seed.
---@param seed number
function math.randomseed(seed) end

---Game time. Scripts cannot read the machine's clock.
---@class oslib
os = {}

---Returns the seconds of game time.
---@return number
function os.clock() end

---Returns the whole seconds of game time, or those from 1970 to a date.
---@param date? table
---@return any
function os.time(date) end

---Formats a time, by default the game's, in UTC.
---@param format? string
---@param seconds? number
---@return any ...
function os.date(format, seconds) end

---Where code is.
---@class debuglib
debug = {}

---Describes a function, or the one running at a level, where 1 is the caller. The table has `source`, `short_src`,
---`what`, `currentline`, `linedefined`, `name`, `nparams` and `isvararg`.
---@param target any
---@return table?
function debug.getinfo(target) end

---Calls `callback(key, value)` in the order of the keys, until it returns something, and returns that.
---@param table table
---@param callback function
---@return any
function table.foreach(table, callback) end

---Operations on 32 bits, with signed results. Luau's `bit32` is faster, and unsigned.
---@class bitlib
bit = {}

---Wraps a number to 32 bits.
---@param x number
---@return number
function bit.tobit(x) end

---Returns up to 8 hexadecimal digits; capitals for a negative count.
---@param x number
---@param digits? integer
---@return string
function bit.tohex(x, digits) end

---Flips every bit.
---@param x number
---@return number
function bit.bnot(x) end

---Returns the bits set in all.
---@param x number
---@param ... any
---@return number
function bit.band(x, ...) end

---Returns the bits set in any.
---@param x number
---@param ... any
---@return number
function bit.bor(x, ...) end

---Returns the bits set in an odd number.
---@param x number
---@param ... any
---@return number
function bit.bxor(x, ...) end

---Shifts left.
---@param x number
---@param count number
---@return number
function bit.lshift(x, count) end

---Shifts right, filling with zeros.
---@param x number
---@param count number
---@return number
function bit.rshift(x, count) end

---Shifts right, keeping the sign.
---@param x number
---@param count number
---@return number
function bit.arshift(x, count) end

---Rotates left.
---@param x number
---@param count number
---@return number
function bit.rol(x, count) end

---Rotates right.
---@param x number
---@param count number
---@return number
function bit.ror(x, count) end

---Reverses the bytes.
---@param x number
---@return number
function bit.bswap(x) end

---A thing in the world. Beside these it has its own fields, and its class's methods.
---@class Entity
---@field id integer # Its number, which no other entity of this game ever has.
---@field class string # The full name of its class.
---@field alive boolean # False from the moment that it is destroyed, and while it is dormant.
---@field dormant boolean # Whether its mod or its class is missing.
---@field online boolean # Whether it is alive and has its body, its model and its `on_update`, as it does near an observer.
---@field can_switch_online boolean # With `false`, it is offline once there is an observer. Assigning `nil` leaves this to its class again.
---@field can_switch_offline boolean # With `false`, it is online wherever it is. Assigning `nil` leaves this to its class again.
---@field awaits_ground boolean # Whether its body is held still until its sector has loaded. An own field of this name hides it.
---@field state? string # The name of its state.
---@field parent? Entity # What it is attached to.
---@field forward vector # The way that it faces; -Z with no rotation.
---@field grounded boolean # Whether a character stood on something in the last physics step. An own field of this name hides it.
---@field name? string # Its name, for `world.find`.
---@field position vector # Where its centre is, or last was. Scripts see a new one at once, and queries from the next physics step.
---@field velocity vector # Metres a second. An entity with no body moves by it too, while it is online.
---@field rotation vector # Pitch, yaw and roll, in radians. Positive pitch looks up, and positive yaw left.
---@field angular_velocity vector # Radians a second about each axis.
---@field [string] any
local Entity = {}

---Returns whether its class is, extends or includes the one named.
---@param name string
---@return boolean
function Entity:is_a(name) end

---Returns whether its `tags`, an own field or a constant of its class, are or list that word.
---@param tag string
---@return boolean
function Entity:has_tag(tag) end

---Runs `on_exit`, `state_left`, `on_enter` and `state_entered`, then starts the new state's `run`. To the current
---state it does nothing; inside another change it queues; from the state's own `run` it does not return.
---@param state string
---@return any ...
function Entity:goto_state(state) end

---Returns whether that is its state.
---@param state string
---@return boolean
function Entity:is_in_state(state) end

---Calls its `on_EVENT`, if it has one in its present state, and returns the results.
---@param event string
---@param ... any
---@return any ...
function Entity:send(event, ...) end

---Sends each event target that its level gave it for `event` its own event, with this entity and then the
---arguments.
---@param event string
---@param ... any
---@return any ...
function Entity:broadcast(event, ...) end

---Like `timer.after`, but the timer ends with the entity.
---@param seconds number
---@param callback function
---@param ... any
---@return Handle
function Entity:after(seconds, callback, ...) end

---Like `timer.every`, but the timer ends with the entity.
---@param seconds number
---@param callback function
---@param ... any
---@return Handle
function Entity:every(seconds, callback, ...) end

---Like `task.spawn`, but the task ends with the entity.
---@param callback function
---@param ... any
---@return Handle
function Entity:spawn_task(callback, ...) end

---Moves it, with its children, so that queries and the picture see the move at once.
---@param position vector
function Entity:teleport(position) end

---Makes it follow a parent, from where it is now; with `nil`, frees it. Destroying the parent frees it too. With
---a `bone` of the parent's model, it jumps there and follows that.
---@param parent? Entity
---@param bone? string
---@param options? AttachOptions
function Entity:attach(parent, bone, options) end

---Returns what is attached to it, by id.
---@return Entity[]
function Entity:children() end

---Points a named link to another entity; with `nil`, removes the link.
---@param name string
---@param target? Entity
function Entity:link(name, target) end

---Returns the living entity that a link points to, or `nil`.
---@param name string
---@return Entity?
function Entity:linked(name) end

---Returns the living entities whose link of that name points to it, by id. It looks at every entity.
---@param name string
---@return Entity[]
function Entity:linked_from(name) end

---Changes a body's velocity at once, by newton seconds. At a `point` off its centre, that also spins it.
---@param impulse vector
---@param point? vector
function Entity:apply_impulse(impulse, point) end

---Pushes a body, in newtons, during the next physics step.
---@param force vector
function Entity:apply_force(force) end

---Gives it a body of its own, or none, in place of its class's.
---@param body? Body
function Entity:set_body(body) end

---Gives it a model of its own, or none, in place of its class's.
---@param model? Model
function Entity:set_model(model) end

---Runs `on_destroy`, ends its timers and tasks, and emits `entity_destroyed`.
function Entity:destroy() end

---Changes the given keys of a slot, or adds the slot. A `light`, `emitter`, `fog`, `water` or `sound` is replaced
---whole.
---
---```lua
---world.class("signal", {
---    model = { name = "bulb", shape = "sphere", color = "#c03020" },
---    on_cleared = function(self) self:set_slot("bulb", { color = "#30c040", glow = true }) end,
---})
---```
---@param name string
---@param keys Slot
function Entity:set_slot(name, keys) end

---Shows a slot, or with `false` hides it and what hangs from it. It is cheap enough for every tick.
---@param name string
---@param visible? boolean
function Entity:show_slot(name, visible) end

---Removes a slot, and the slots that hang from it. Returns whether there was one.
---@param name string
---@return boolean
function Entity:remove_slot(name) end

---Returns a copy of a slot's keys, or `nil`. It lacks `heights`, `colors`, and the table of a light and its like.
---@param name string
---@return Slot?
function Entity:get_slot(name) end

---Returns where a player sees it, which is where a query with `seen_by` meets its body. That is its `position`,
---unless the player lags and the body has moved.
---@param player? Player
---@return vector
function Entity:position_seen_by(player) end

---Makes a character's body taller or shorter, and moves its position so that its feet stay where they are. Returns
---`false`, and changes nothing, if there is no room above it.
---@param height number
---@return boolean
function Entity:set_height(height) end

---Returns the names of the parts that its body still has.
---@return string[]
function Entity:part_names() end

---Makes a part of its body a dynamic entity, with the model's slot of that name and what hangs from it. Calls
---`on_part_break`, and returns the piece.
---@param name string
---@param options? BreakOptions
---@return Entity
function Entity:break_part(name, options) end

---Makes each part of its body a dynamic entity, destroys it, and returns the pieces.
---@param options? ShatterOptions
---@return Entity[]
function Entity:shatter(options) end

---Returns the joints at either end of which it is, oldest first.
---@return Joint[]
function Entity:joints() end

---Fades to a clip of its model. A loop that already plays goes on, with the new speed, weight and blend, so this can
---be called at each tick. A ragdoll ignores it.
---@param clip string
---@param options? ClipOptions
function Entity:play(clip, options) end

---Fades out the clip of a layer, by default of the base and over 0.15 seconds. There is no `on_clip_end` then.
---@param layer? string
---@param fade? number
function Entity:stop(layer, fade) end

---Returns the clip that a layer plays or holds, by default the base, and how far through it is from 0 to 1; or `nil`.
---@param layer? string
---@return string?
---@return number?
function Entity:playing(layer) end

---Returns the names of its model's clips, in order.
---@return string[]
function Entity:clip_names() end

---Returns the seconds that a clip of its model lasts at a speed of 1.
---@param clip string
---@return number
function Entity:clip_length(clip) end

---Suspends the task until the clip of a layer ends, by default that of the base, and returns `true`. If the clip is
---stopped or replaced first, or none is running, it returns nothing, a tick later.
---@param layer? string
---@return any ...
function Entity:wait_for_clip(layer) end

---Like `wait_for_clip`, but for a notify of that clip. It also returns nothing if the clip ends first.
---@param notify string
---@param layer? string
---@return any ...
function Entity:wait_for_notify(notify, layer) end

---Returns the position and the rotation in the world of a slot of its model, or of a node of a glTF file there.
---@param name string
---@return vector
---@return vector
function Entity:bone(name) end

---Returns the names of its bones.
---@return string[]
function Entity:bone_names() end

---Turns, shifts or scales a bone on top of the clips, in place of the last such change. With none of those it gives
---the bone back to the clips.
---@param name string
---@param options? BoneOptions
function Entity:set_bone(name, options) end

---Sets the weight of its model's morph targets of a name, usually from 0 to 1. With `nil` the clips set it again.
---@param name string
---@param weight? number
---@param options? FadeOptions
function Entity:set_morph(name, weight, options) end

---Returns the present weight of a morph target.
---@param name string
---@return number
function Entity:morph(name) end

---Has it go limp in its present pose: jointed boxes replace its body, its clips stop, and it leaves its parent. One
---that is limp already is thawed and pushed.
---@param options? RagdollOptions
function Entity:ragdoll(options) end

---Returns "falling", "resting" or "frozen"; `nil` if it is no ragdoll.
---@return string?
function Entity:ragdoll_state() end

---Takes its ragdoll out of physics. It keeps its pose, touches nothing and costs no time.
function Entity:freeze_ragdoll() end

---Ends its ragdoll. It stands where it lay, with its body, and returns to its clips over `fade` seconds, 0.4 by
---default.
---@param fade? number
function Entity:end_ragdoll(fade) end

---Sets what its wheels do until the next call. `push` and `brake` are in metres a second, each second, as far as the
---tyres grip; a `push` below 0 reverses. `steer` is in radians, to the left.
---@param push number
---@param steer number
---@param brake? number
---@param handbrake? boolean
function Entity:drive_wheels(push, steer, brake, handbrake) end

---Returns the state of one of its wheels, counted from 1; `nil` if it has no such wheel.
---@param index integer
---@return WheelState?
function Entity:get_wheel(index) end

---Returns how many of its wheels are on the ground, and the greatest `skid` among them. It makes no table.
---@return integer
---@return number
function Entity:traction() end

---Returns the share of its hull that is under water, from 0 to 1; 0 for a body with no `buoyancy`.
---@return number
function Entity:submersion() end

---Someone who plays. A player is not an entity, but can hold fields of a script's own.
---@class Player
---@field id integer # Their number, from 1, which stays theirs when they return. That of a spectator is above a billion.
---@field name string # Their name.
---@field public_key? string # The public key by which a server knows them, in hexadecimal; `nil` for the player at the machine that runs the game. Unlike a name, nobody else can give it as theirs.
---@field connected boolean # Whether they are in the game. One who has left keeps their fields and their entity until they return.
---@field spectator boolean # Whether they only watch. A spectator has no actions and possesses nothing.
---@field lag number # Seconds by which they see the others behind where those are, up to 0.5. It is 0 for the player at the machine that runs the game. A query's `seen_by` makes up for it.
---@field entity? Entity # The living entity that they possess.
---@field shared table # Plain data that their own client, and no other, can read.
---@field [string] any
local Player = {}

---Makes an entity theirs, and their observer; with `nil`, none. While they have none, they observe from where
---their last one was.
---@param entity? Entity
function Player:possess(entity) end

---Sends a copy of plain data to the `net.on` handlers of their client.
---@param name string
---@param ... any
function Player:send(name, ...) end

---Has their client, if it is at another machine, run ahead of the server with a step; with `nil`, no longer. `step`
---is a name that `client.lua` gave `net.predict`, or a file that returns the function, such as `"@my_mod/fly"`.
---`fields` names what it needs of the entity that they possess. A key gives a name to a path, and `position`
---brings `velocity` and `grounded` with it.
---
---```lua
---world.class("pawn", { properties = { fuel = 3, pack = { thrust = 20 } } })
---events.on("player_joined", function(player)
---    player:possess(world.spawn("pawn"))
---    player:predict("jetpack", { "position", "fuel", thrust = "pack.thrust" })
---    assert(player:prediction() == "jetpack")
---end)
---```
---@param step? string
---@param fields? table<integer|string, string>
function Player:predict(step, fields) end

---Returns the name of the step that `predict` was last given, or `nil`.
---@return string?
function Player:prediction() end

---Returns the value of every action by its name, as a step of prediction gets them.
---@return table<string
---@return any>
function Player:actions() end

---Returns an action's value: a boolean for a button, a number for an axis, and a vector with X and Y for a 2D axis.
---@param name string
---@return any
function Player:action(name) end

---Returns whether an action left its rest in this tick, as when a button goes down.
---@param name string
---@return boolean
function Player:pressed(name) end

---Returns whether an action triggered in this tick.
---@param name string
---@return boolean
function Player:triggered(name) end

---Returns whether an action is in a phase in this tick. It can be in several.
---@param name string
---@param phase "started"|"ongoing"|"triggered"|"completed"|"canceled"
---@return boolean
function Player:in_phase(name, phase) end

---Returns the seconds since an action started; 0 while it is at rest.
---@param name string
---@return number
function Player:held_for(name) end

---Switches a context on or off for this player. It stays so until it is switched again, or the mode changes.
---@param name string
---@param on boolean
function Player:set_context(name, on) end

---Returns whether a context is on for this player.
---@param name string
---@return boolean
function Player:in_context(name) end

---A joint that `physics.joint` has made. Once it is gone, its methods do nothing. Compare handles with `==`.
---@class Joint
local Joint = {}

---Changes its limits, length, motor or strength.
---@param change JointChange
function Joint:change(change) end

---Returns a hinge's angle, a ball's swing or a slider's travel since it was made; for others, the metres between
---the anchors. `nil` once it is gone.
---@return number?
function Joint:position() end

---Returns what it holds, and what it holds that to.
---@return Entity?
---@return Entity?
function Joint:entities() end

---Returns whether it has neither broken nor been destroyed.
---@return boolean
function Joint:is_alive() end

---Ends it. `on_joint_break` is not called.
function Joint:destroy() end

---A sound that `sound.play` has started. Once it is over, its methods do nothing.
---@class Sound
local Sound = {}

---Ends it, at once or over `fade` seconds. Its `on_end` is not called.
---@param fade? number
function Sound:stop(fade) end

---Changes its volume, pitch or place.
---@param change SoundChange
function Sound:change(change) end

---Returns whether it has neither ended nor been stopped.
---@return boolean
function Sound:is_playing() end

---A class, a component or a patch. Its other keys are methods and constants of its entities.
---@class Class
---@field extends? string # The parent class.
---@field components? string[] # Components to include. Their `on_` callbacks run before the class's own.
---@field wrap? table<string, function> # Functions that go around whichever callback would run, and get it first.
---@field priority? number # Classes with a higher one update first; 0 by default. Ties go by load order.
---@field properties? table # Default fields, copied for each entity.
---@field replicate? table<integer|string, string|Replicated|false> # The fields that clients can read: a list of names, and `name = type` for those that have one.
---@field relevance? number|"always" # Metres from a player within which a server sends its entities; the server's `net_distance` by default.
---@field body? Body|false # What it is to physics.
---@field model? Model|false # What it looks like.
---@field states? table<string, State> # Its states, by name.
---@field initial_state? string # The state that it starts in.
---@field update_interval? number # Seconds between calls of `on_update`; one tick by default.
---@field update_phase? string # With "ai", the console variable `no_ai` leaves out its updates.
---@field can_switch_online? boolean # With `false`, its entities are offline once there is an observer.
---@field can_switch_offline? boolean # With `false`, its entities are online wherever they are.
---@field persist? boolean # With `false`, loading a save leaves its entities out. A hot reload keeps them.
---@field on_spawn? fun(self: Entity) # Runs once, before the first state is entered.
---@field on_update? fun(self: Entity, dt: number) # Runs before physics.
---@field on_post_update? fun(self: Entity, dt: number) # Runs each tick, after physics.
---@field on_destroy? fun(self: Entity) # Runs as it is destroyed, while its methods still work.
---@field on_online? fun(self: Entity) # Runs when it has gone online. Spawning is no switch.
---@field on_offline? fun(self: Entity) # Runs when it has gone offline.
---@field on_offline_update? fun(self: Entity, elapsed: number) # Runs in its turn while it is offline, with the seconds since its last turn, or since it went offline.
---@field on_collision? fun(self: Entity, other: Entity, contact: Contact) # Runs when it starts to touch a body.
---@field on_clip_end? fun(self: Entity, clip: string, layer: string) # Runs when a clip that does not loop reaches its end. A notify calls `on_NAME` in the same way.
---@field on_part_break? fun(self: Entity, name: string, piece: Entity) # Runs when a part of its body has broken off.
---@field on_joint_break? fun(self: Entity, other: Entity?, joint: Joint) # Runs at each end of a joint that its `break_force` has broken.
---@field on_trigger_enter? fun(self: Entity, other: Entity) # Runs for a trigger and for what enters it.
---@field on_trigger_leave? fun(self: Entity, other: Entity) # Runs for a trigger and for what leaves it.
---@field [string] any

---A state. Any callback or method in it replaces the class's while it is current.
---@class State
---@field on_enter? fun(self: Entity) # Runs as it is entered.
---@field on_exit? fun(self: Entity) # Runs as it is left.
---@field run? fun(self: Entity) # A task that ends with the state.
---@field on_update? fun(self: Entity, dt: number) # Runs before physics.
---@field update_interval? number # Seconds between calls of `on_update`.
---@field [string] any

---How clients get a field.
---@class Replicated
---@field type? "any"|"boolean"|"integer"|"number"|"string"|"vector"|"entity"|"table" # Clients get `nil` for any other value, and the mod gets an error. An integer is rounded.
---@field step? number # A number, or each part of a vector, is rounded to a multiple of this.

---A game mode, or a patch to one.
---@class Mode
---@field title? string # Its name in the menu, as text or the key of a translation. It is not inherited.
---@field description? string # What the menu says of it, in the same way.
---@field extends? string # The parent mode.
---@field wrap? table<string, function> # Functions that go around whichever callback would run, and get it first.
---@field level? string|false # A level file to load as the mode starts, before `on_start`.
---@field on_start? fun() # Runs as the mode starts.
---@field run? fun() # A task that starts after `on_start`, and ends with the mode.
---@field on_update? fun(dt: number) # Runs each tick, before the entities.
---@field on_post_update? fun(dt: number) # Runs each tick, after the entities' own.
---@field on_end? fun() # Runs as another mode replaces it.
---@field on_player_joined? fun(player: Player) # Runs for each player who arrives, or is there as the mode starts. In a mode with no `on_player_left`, not for one who returns to a living entity.
---@field on_player_left? fun(player: Player) # Runs for each player who goes. They keep their entity unless this destroys it.
---@field [string] any

---What a new entity starts with. Other keys become its own fields, in place of the class's properties.
---@class SpawnFields
---@field name? string # For `world.find`.
---@field position? vector # Where it is.
---@field velocity? vector # Metres a second.
---@field rotation? vector # Pitch, yaw and roll.
---@field angular_velocity? vector # Radians a second about each axis.
---@field state? string # A state to start in, in place of the initial one.
---@field body? Body # Keys that replace those of the class's body.
---@field model? Model # Keys that replace those of the class's model.
---@field can_switch_online? boolean # In place of the class's.
---@field can_switch_offline? boolean # In place of the class's.
---@field tags? string[] # Words for `has_tag` and `world.near`. It is one of its own fields.
---@field [string] any

---What a query leaves out or takes in.
---@class Filter
---@field ignore? Entity|Entity[] # Entities to pass through.
---@field triggers? boolean # Whether triggers count.
---@field layers? string|string[] # The only layers that count.
---@field ignore_layers? string|string[] # Layers to pass through.
---@field static? boolean # With `true`, only static bodies count.
---@field seen_by? Player # In the simulation: casts and overlaps meet moving bodies where this player sees them.

---Where a ray met a body.
---@class Hit
---@field entity Entity # Whose body.
---@field point vector # Where. With `seen_by`, that place on the body as it is now.
---@field normal vector # The way that the surface faces there.
---@field distance number # Metres from the ray's origin.
---@field part? string # The name of the part, if the body has `parts`.

---Where two bodies met.
---@class Contact
---@field point vector # Where.
---@field normal vector # From the other body toward this one.
---@field impulse number # How hard, in newton seconds.
---@field part? string # The name of the part of this body.
---@field other_part? string # The name of the part of the other.

---A ray for `physics.raycast_many`.
---@class Ray
---@field origin vector # Where it starts.
---@field direction vector # Of any length.
---@field distance number # How far it goes.

---Which entities `world.near` returns.
---@class NearFilter
---@field class? string # Only those of a class with its subclasses, or with a component.
---@field tag? string # Only those with this tag.
---@field online? boolean # Only those that are online; with `false`, offline.
---@field limit? integer # Only so many, the nearest.

---A wheel, as of the last physics step.
---@class WheelState
---@field ground? Entity # What it stands on; `nil` in the air.
---@field point? vector # Where it touches that.
---@field normal? vector # The way that the surface faces there.
---@field lift number # Metres that its hub is above its `offset`.
---@field steer number # Radians that it is turned to the left.
---@field speed number # Metres a second at its rim; below 0 in reverse.
---@field skid number # Metres a second at which its tyre slides.

---When a job's result arrives.
---@class JobOptions
---@field delay? number # Seconds of game time until then; by default 0.05, which is three ticks.

---Who walks. A key that is left out is as `nav.configure` set it.
---@class NavAgent
---@field radius? number # How far it keeps from walls and drops, from 0.1 to 10; 0.4 at first.
---@field height? number # The headroom that it needs; 1.8 at first.
---@field step? number # The highest step; 0.4 at first.
---@field slope? number # The steepest ground, up to 1.4 radians; 45 degrees at first.
---@field wade? number # The deepest water, under `weather.sea_level`; 1 at first.

---How a path is sought.
---@class PathOptions
---@field agent? NavAgent # Who walks.
---@field snap? number # How far either end may be from walkable ground, in X and Z; by default 2.
---@field max_length? number # Longer ways are not tried; by default 150 more than twice the distance.
---@field delay? number # Seconds until the result; by default 0.1, and as much again for each 50 m.

---How a watcher looks around. The last four keys are for `senses.see_many`.
---@class Sight
---@field eye? vector # From where, in the world; by default near the top of its body.
---@field direction? vector # Of any length; by default its `forward`.
---@field fov? number # The whole angle of the cone; by default 2 pi, which is all around.
---@field range? number # How far; by default 100.
---@field limit? integer # It stops when it has seen so many, which spares rays.
---@field ignore_layers? string|string[] # The layers of bodies that it sees through.
---@field watcher? Entity # Who looks.
---@field candidates? Entity[] # What it looks for.
---@field seen? Entity[] # Filled with what it sees, nearest first.
---@field exposures? number[] # Filled with the share of each that shows.

---How a sound carries.
---@class HearOptions
---@field source? Entity # What makes it. That neither hears nor muffles it.
---@field ignore_layers? string|string[] # The layers of bodies that do not muffle it.
---@field muffle? number # Each body on the way multiplies the radius by this, from 0 to 1; by default 0.5.

---A console variable. It is saved with the game.
---@class Variable
---@field value any # Its present value.
---@field help string # What `help` says of it.

---What a handler of `net.on` accepts. It is not called for any other message.
---@class MessageOptions
---@field args? (string|MessageArgument)[] # Each argument's type, or a table that says more. A message may not have further arguments.
---@field rate? number # The most messages a second from each player. A second's worth may come at once.
---@field spectators? boolean # Whether spectators may send it too.

---What an argument of a message must be.
---@class MessageArgument
---@field type string # `boolean`, `number`, `integer`, `string`, `vector`, `entity`, `table` or `any`; with `?` after it, `nil` too. Numbers must be finite, and entities alive.
---@field min? number # The least number, length of a vector, bytes of a string or entries of a table.
---@field max? number # The greatest.
---@field choices? string[] # The only strings that will do.

---A line of chat on its way. The handlers of `chat` change it in place, each after the one before.
---@class ChatLine
---@field player? Player # Who said it; `nil` for the console of a dedicated server.
---@field name? string # The name that is shown before it: at first the player's.
---@field text? string # What was said. Set it to `nil` to drop the line.
---@field to? Player|Player[] # The only players who get it; with `nil`, all.

---How a part breaks off.
---@class BreakOptions
---@field class? string # The class of what breaks off; by default `std:debris`. Its body and model are replaced.

---How a body falls apart.
---@class ShatterOptions
---@field class? string # The class of what breaks off; by default `std:debris`. Its body and model are replaced.
---@field speed? number # Metres a second at which the pieces fly apart; none by default.
---@field origin? vector # The point of the world that they fly from; by default the entity's position.

---Where a joint is, and how it behaves. Points and the axis are in the world, as the bodies lie now.
---@class JointOptions
---@field anchor? vector # Where it holds the entity; by default at its position.
---@field other_anchor? vector # Where it holds the other; by default the same point, but for a rope or a spring the other's position.
---@field axis? vector # What a hinge turns about, a slider moves along, or a ball swings from; up by default.
---@field min? number|false # The least radians of a hinge, or metres of a slider, from where it was made.
---@field max? number|false # The greatest. For a ball, the radians that its axis may swing.
---@field length? number # Of a rope, or of a spring at rest; by default the distance between the anchors.
---@field stiffness? number|false # Of a spring, in newtons a metre; 1,000 by default. Of a motor with a target, for each kilogram; 100.
---@field damping? number|false # Of a spring, in newton seconds a metre; 20 by default. For others, how quickly motion dies, each second.
---@field motor_speed? number|false # Drives a hinge or a slider at so many radians or metres a second.
---@field motor_target? number|false # Drives it to a position instead.
---@field motor_force? number|false # The most newton metres or newtons of its motor; no limit by default.
---@field break_force? number|false # It breaks when its ends are pulled or pushed apart by more newtons.
---@field collide? boolean # Whether its two bodies collide; by default only those of a rope or a spring.

---What to change about a joint. `false` takes a key away.
---@class JointChange
---@field min? number|false # The least radians of a hinge, or metres of a slider, from where it was made.
---@field max? number|false # The greatest. For a ball, the radians that its axis may swing.
---@field length? number # Of a rope, or of a spring at rest; by default the distance between the anchors.
---@field stiffness? number|false # Of a spring, in newtons a metre; 1,000 by default. Of a motor with a target, for each kilogram; 100.
---@field damping? number|false # Of a spring, in newton seconds a metre; 20 by default. For others, how quickly motion dies, each second.
---@field motor_speed? number|false # Drives a hinge or a slider at so many radians or metres a second.
---@field motor_target? number|false # Drives it to a position instead.
---@field motor_force? number|false # The most newton metres or newtons of its motor; no limit by default.
---@field break_force? number|false # It breaks when its ends are pulled or pushed apart by more newtons.
---@field collide? boolean # Whether its two bodies collide; by default only those of a rope or a spring.

---How hard an explosion is, and what it reaches.
---@class ExplosionOptions
---@field impulse? number # Newton seconds at its centre, falling evenly to none at its radius; 0 by default.
---@field max_speed? number # The most metres a second that it adds to anything; 30 by default.
---@field cover? boolean # With `false`, it goes through walls.
---@field ignore? Entity|Entity[] # Entities that it neither reaches nor is stopped by.
---@field layers? string|string[] # The only layers that it reaches. Others still give cover.
---@field ignore_layers? string|string[] # Layers that it neither reaches nor is stopped by.

---A body that an explosion reached.
---@class Exposure
---@field entity Entity # Whose body.
---@field exposure number # The share of it that nothing covered: above 0, and up to 1.
---@field distance number # Metres from the centre to its nearest point.
---@field point vector # That point.
---@field direction vector # The way that the blast pushes it, of length 1.

---What drives an action. Keys have names such as `w`, `left_shift`, `mouse_left`, `pad_a` and `ctrl+s`.
---@class Action
---@field kind? "button"|"axis"|"axis2" # By default, whichever its other keys call for.
---@field label? string # What the bindings page calls it: text, or the id of a translation.
---@field labels? table<string, string> # The same for directions, such as `{ up = "Forward" }`.
---@field context? string|string[] # It works while any of these contexts is on; with none, always.
---@field keys? string|string[] # A button's keys; any of them holds it.
---@field negative? string|string[] # Keys that push an axis toward -1.
---@field positive? string|string[] # Keys that push an axis toward 1.
---@field wheel? boolean # Whether each notch of the wheel adds 1 to an axis, or takes 1 away.
---@field left? string|string[] # Keys that push a 2D axis toward -X.
---@field right? string|string[] # Keys that push it toward +X.
---@field down? string|string[] # Keys that push it toward -Y.
---@field up? string|string[] # Keys that push it toward +Y.
---@field stick? "left"|"right" # The gamepad's stick that pushes a 2D axis.
---@field mouse? boolean # Whether the mouse's motion, in pixels, adds to a 2D axis.
---@field key_speed? number # With `mouse`, the pixels a second that a key or a stick counts as; 900 by default.
---@field dead_zone? number # The share of a stick's or a trigger's travel that is rest; 0.15 by default.
---@field scale? number # A factor on an axis; 1 by default.
---@field invert? boolean|"x"|"y" # Turns an axis round, or one dimension of a 2D axis.
---@field hold? number # It triggers once, after being held for these seconds.
---@field interval? number # It triggers at the press, or after `hold`, and then again at these seconds apart.
---@field tap? number # It triggers at a release that comes within these seconds.

---A set of actions that scripts switch on and off together.
---@class InputContext
---@field label? string # Its heading on the bindings page: text, or the id of a translation.
---@field priority? integer # A key goes to the highest that has it; 1 by default. Actions without one are at 0.
---@field active? boolean # Whether it is on until a script switches it.
---@field exclusive? boolean # Whether, while it is on, all actions of lower priority are off.

---How a clip plays.
---@class ClipOptions
---@field fade? number # Seconds of the cross-fade to it, and from it at its end; 0.15 by default.
---@field speed? number # From 0 to 100; 1 by default.
---@field loop? boolean # Whether it repeats; by default, as its data says.
---@field hold? boolean # Whether it keeps its last pose, and does not fade out; by default, as its data says.
---@field reverse? boolean # Whether it runs from its end to its start.
---@field start? number # How many seconds of it to skip.
---@field layer? string # Any name; "base" by default. The others lie on that, in the order of their names.
---@field weight? number # How far it replaces the layers under it, from 0 to 1 (the default).
---@field mask? string|string[] # The only bones that it moves, with all that hangs from them.
---@field additive? boolean # Whether it adds its motion to the layers under it.
---@field toward? string # A second clip, which runs in step with it.
---@field blend? number # How far the pose and the length go toward that clip, from 0 (the default) to 1.

---A change to a bone, on top of the clips. Directions are the entity's.
---@class BoneOptions
---@field rotation? vector # Pitch, yaw and roll about the bone's origin.
---@field offset? vector # A shift.
---@field scale? number # A factor on its size; 0 hides it.
---@field look_at? vector # A point of the world to face. From then on the point moves with the entity.
---@field limit? number # The most radians that it turns to face that point; 1.4 by default.
---@field fade? number # Seconds that the change takes; none by default.
---@field ease? "smooth"|"linear"|"in"|"out" # How the change is spread over its fade; `out`, which ends slowly, by default.

---How a change comes about.
---@class FadeOptions
---@field fade? number # Seconds that the change takes; none by default.
---@field ease? "smooth"|"linear"|"in"|"out" # How the change is spread over its fade; `out`, which ends slowly, by default.

---Where an entity sits on a bone.
---@class AttachOptions
---@field offset? vector # Metres from the bone, along its axes.
---@field rotation? vector # On top of the bone's.

---How an entity goes limp.
---@class RagdollOptions
---@field impulse? vector # A push, in newton seconds.
---@field point? vector # Where in the world the push lands. The nearest limb takes the most of it.
---@field mass? number # Kilograms in all; by default the `mass` of its body, or else 70.
---@field bones? string[] # The bones that get bodies, at most 32; by default the large ones.

---New values for some of the weather.
---@class WeatherChange
---@field time_of_day? number # Hours since midnight; 9.5 in a new game. A gradual change goes forward.
---@field day_length? number # Seconds from one midnight to the next, from now on; 0, as in a new game, stops the clock.
---@field sun_heading? number # The yaw of the sun's path. At 0 it rises in +X, and leans to +Z at noon.
---@field clouds? number # How much of the sky is cloud, from 0 to 1.
---@field rain? number # From 0 to 1, a downpour. It brings its own clouds and haze.
---@field fog_distance? number # Metres at which fog hides everything; 300 in a new game, and 0 for no fog.
---@field wind? vector # Metres a second, up to 200.
---@field gusts? number # The share of its speed by which the wind rises and falls; 0.3 in a new game.
---@field lightning? number # Strikes a minute, up to 60.
---@field sea_level? number|false # The height of a sea that reaches the horizon; `false` for none.
---@field sea_color? string # The sea's colour where it is deep, from now on.

---The world that a test runs in.
---@class TestOptions
---@field mode? string # The mode to start, in place of the default one.
---@field level? string # The level to start on, in place of the mode's own.
---@field seed? integer # The game's seed; 0 by default.
---@field settings? table<string, string|number|boolean> # The mod's settings by their bare names, and whatever else `--set` takes.
---@field mods? string[] # More mods to load, such as an optional dependency.
---@field limit? number # The game seconds after which it fails.
---@field skip? boolean|string # Leaves it out; a string says why.

---A timer, a task or an event handler.
---@class Handle
local Handle = {}

---Ends it for good; a second call does nothing. A task that cancels itself goes on until it next waits.
function Handle:cancel() end

---Returns whether it has neither finished nor been cancelled.
---@return boolean
function Handle:is_active() end

---What `mod` holds of the running mod, and `mod.find` gives of another.
---@class ModInfo
---@field id string # Its id.
---@field name string # Its name for players.
---@field version string # Its version, such as `"1.2.0"`.
---@field settings table<string, any> # The settings that its manifest declares; read-only.
---@field shared table # Plain data that the simulation writes and every client can read.

---Where a key got its value.
---@class Origin
---@field mod string # The id of the mod that set it.
---@field file string # The file, as `MOD_ID/PATH`.
---@field line integer # The line.

---What an entity is to physics.
---@class Body
---@field shape? "box"|"sphere"|"capsule"|"cylinder"|"cone"|"heightfield"|"convex"|"mesh" # The solid, centred on the entity. A box by default.
---@field size? vector # A box, edge to edge; 1 m each way by default. For a heightfield, its extent in X and Z, and in Y a factor on its heights.
---@field radius? number # Of a sphere, capsule, cylinder or cone; 0.5 by default.
---@field height? number # Of a capsule, tip to tip, or of a cylinder or cone.
---@field heights? number[][] # A heightfield's rows, from -Z to +Z, each from -X to +X.
---@field points? vector[] # 4 to 256 points, from its origin, that a convex shape is wrapped around.
---@field vertices? vector[] # The corners of a mesh, from its origin.
---@field triangles? integer[][] # A mesh's triangles, each three places in `vertices`, anticlockwise from outside.
---@field kind? "static"|"dynamic"|"kinematic"|"character"|"trigger" # How it moves; `static` by default. A character stays upright, moves by its velocity, falls and climbs steps.
---@field parts? BodyPart[] # Up to 256 solids that move as one. A `shape` beside them is one more.
---@field file? string # A glTF model that gives it a `mesh`, or if it must have an inside a `convex` shape.
---@field scale? number|vector # The stretch of that file.
---@field layer? string # A name of your choice for its sort of body; `default` by default.
---@field collides_with? string|string[] # The only layers that it meets.
---@field passes_through? string|string[] # Layers that it does not meet.
---@field mass? number # Kilograms; by default 100 for each cubic metre.
---@field wheels? (Wheel[]|false) # Up to 16 wheels that carry a dynamic body.
---@field buoyancy? (Buoyancy|false) # Makes a dynamic body float; `{}` will do.
---@field friction? number # 0.5 by default.
---@field restitution? number # How much it bounces, from 0 (the default) to 1.
---@field gravity_scale? number # How much of gravity acts on it; 1 by default.
---@field manual? boolean # For a character that a script moves with `physics.slide`: physics leaves its position alone.

---One solid of a compound body. It cannot be a heightfield or a mesh.
---@class BodyPart
---@field shape? "box"|"sphere"|"capsule"|"cylinder"|"cone"|"heightfield"|"convex"|"mesh" # The solid, centred on the entity. A box by default.
---@field size? vector # A box, edge to edge; 1 m each way by default. For a heightfield, its extent in X and Z, and in Y a factor on its heights.
---@field radius? number # Of a sphere, capsule, cylinder or cone; 0.5 by default.
---@field height? number # Of a capsule, tip to tip, or of a cylinder or cone.
---@field heights? number[][] # A heightfield's rows, from -Z to +Z, each from -X to +X.
---@field points? vector[] # 4 to 256 points, from its origin, that a convex shape is wrapped around.
---@field vertices? vector[] # The corners of a mesh, from its origin.
---@field triangles? integer[][] # A mesh's triangles, each three places in `vertices`, anticlockwise from outside.
---@field file? string # A glTF model, whose convex hull it is.
---@field scale? number|vector # The stretch of that file.
---@field name? string # What hits and contacts call it. The model's slot of this name breaks off with it.
---@field offset? vector # From the entity's position.
---@field rotation? vector # Pitch, yaw and roll.
---@field strength? number # The newton seconds of a contact or a blast that break it off. It needs a `name`.
---@field color? string # Ignored, so that one list can be the `parts` of both a body and a model.

---What an entity looks like: one slot, a list of `parts`, or both.
---@class Model
---@field shape? "box"|"sphere"|"capsule"|"cylinder"|"cone"|"heightfield"|"convex"|"mesh" # The solid, centred on the entity. A box by default.
---@field size? vector # A box, edge to edge; 1 m each way by default. For a heightfield, its extent in X and Z, and in Y a factor on its heights.
---@field radius? number # Of a sphere, capsule, cylinder or cone; 0.5 by default.
---@field height? number # Of a capsule, tip to tip, or of a cylinder or cone.
---@field heights? number[][] # A heightfield's rows, from -Z to +Z, each from -X to +X.
---@field points? vector[] # 4 to 256 points, from its origin, that a convex shape is wrapped around.
---@field vertices? vector[] # The corners of a mesh, from its origin.
---@field triangles? integer[][] # A mesh's triangles, each three places in `vertices`, anticlockwise from outside.
---@field file? string # A glTF model, `.glb` or `.gltf`, in place of a shape.
---@field light? Light # A light, in place of a shape.
---@field emitter? Emitter # A source of particles, in place of a shape.
---@field fog? Fog # A body of fog, in place of a shape.
---@field water? Water # A surface of water, in place of a shape.
---@field sound? SoundSource # A sound that loops, in place of a shape.
---@field name? string # What scripts, clips and other slots call it. With a name and no look, it is empty.
---@field parent? string|false # The slot or the bone that it hangs from.
---@field offset? vector # From the centre of its parent, or of the entity.
---@field rotation? vector # Pitch, yaw and roll, on top of its parent's.
---@field scale? number|vector # Its stretch, which what hangs from it shares.
---@field visible? boolean # With `false`, it and the slots that hang from it are neither seen nor heard.
---@field color? string # `#rgb`, `#rrggbb` or, with opacity, `#rrggbbaa`. It tints a texture or a file.
---@field colors? string[][] # A colour for each point of a heightfield.
---@field texture? string|false # A PNG or JPEG image for a shape, or in place of a file's own.
---@field tiling? number|vector # How many times the texture repeats; a vector gives across and down.
---@field glow? boolean # Whether it shines by itself, unlit and casting no shadow.
---@field additive? boolean # Whether it adds its light to what is behind it, as a flame does.
---@field sway? number # How readily it bends in the wind: about 0.2 for a tree, and 1 for grass.
---@field near? number # It is drawn only when the entity is at least this far from the camera.
---@field far? number # It is drawn only when the entity is nearer to the camera than this.
---@field parts? Slot[] # Further slots, at most 1,024. A shape with no `color` has the model's.
---@field animation? string # The clip that loops while no other plays.
---@field clips? string # A file of clips that are written as data.

---One part of a model: a shape, a file, a light, an emitter, fog, water, a sound, or nothing.
---@class Slot
---@field shape? "box"|"sphere"|"capsule"|"cylinder"|"cone"|"heightfield"|"convex"|"mesh" # The solid, centred on the entity. A box by default.
---@field size? vector # A box, edge to edge; 1 m each way by default. For a heightfield, its extent in X and Z, and in Y a factor on its heights.
---@field radius? number # Of a sphere, capsule, cylinder or cone; 0.5 by default.
---@field height? number # Of a capsule, tip to tip, or of a cylinder or cone.
---@field heights? number[][] # A heightfield's rows, from -Z to +Z, each from -X to +X.
---@field points? vector[] # 4 to 256 points, from its origin, that a convex shape is wrapped around.
---@field vertices? vector[] # The corners of a mesh, from its origin.
---@field triangles? integer[][] # A mesh's triangles, each three places in `vertices`, anticlockwise from outside.
---@field file? string # A glTF model, `.glb` or `.gltf`, in place of a shape.
---@field light? Light # A light, in place of a shape.
---@field emitter? Emitter # A source of particles, in place of a shape.
---@field fog? Fog # A body of fog, in place of a shape.
---@field water? Water # A surface of water, in place of a shape.
---@field sound? SoundSource # A sound that loops, in place of a shape.
---@field name? string # What scripts, clips and other slots call it. With a name and no look, it is empty.
---@field parent? string|false # The slot or the bone that it hangs from.
---@field offset? vector # From the centre of its parent, or of the entity.
---@field rotation? vector # Pitch, yaw and roll, on top of its parent's.
---@field scale? number|vector # Its stretch, which what hangs from it shares.
---@field visible? boolean # With `false`, it and the slots that hang from it are neither seen nor heard.
---@field color? string # `#rgb`, `#rrggbb` or, with opacity, `#rrggbbaa`. It tints a texture or a file.
---@field colors? string[][] # A colour for each point of a heightfield.
---@field texture? string|false # A PNG or JPEG image for a shape, or in place of a file's own.
---@field tiling? number|vector # How many times the texture repeats; a vector gives across and down.
---@field glow? boolean # Whether it shines by itself, unlit and casting no shadow.
---@field additive? boolean # Whether it adds its light to what is behind it, as a flame does.
---@field sway? number # How readily it bends in the wind: about 0.2 for a tree, and 1 for grass.
---@field near? number # It is drawn only when the entity is at least this far from the camera.
---@field far? number # It is drawn only when the entity is nearer to the camera than this.
---@field strength? number # Ignored, so that one list can be the `parts` of both a body and a model.

---A solid. A `Body` will do for one.
---@class Shape
---@field shape? "box"|"sphere"|"capsule"|"cylinder"|"cone"|"heightfield"|"convex"|"mesh" # The solid, centred on the entity. A box by default.
---@field size? vector # A box, edge to edge; 1 m each way by default. For a heightfield, its extent in X and Z, and in Y a factor on its heights.
---@field radius? number # Of a sphere, capsule, cylinder or cone; 0.5 by default.
---@field height? number # Of a capsule, tip to tip, or of a cylinder or cone.
---@field heights? number[][] # A heightfield's rows, from -Z to +Z, each from -X to +X.
---@field points? vector[] # 4 to 256 points, from its origin, that a convex shape is wrapped around.
---@field vertices? vector[] # The corners of a mesh, from its origin.
---@field triangles? integer[][] # A mesh's triangles, each three places in `vertices`, anticlockwise from outside.

---A wheel on a spring. It is a ray, and has no solid.
---@class Wheel
---@field offset vector # Where its hub is, from the entity, while it bears an even share of the weight.
---@field radius? number # 0.4 by default.
---@field travel? number # Metres that the hub can go up, and down; 0.25 by default. Less is stiffer.
---@field damping? number # At 1, a bounce dies without swinging back; 0.6 by default.
---@field grip? number # The tyre's friction; 1.2 by default.
---@field lean? number # How much the tyre tips the body, from 0 to 1 as in nature; 0.3 by default.
---@field steer? number # Its share of the steering angle, from -1 to 1; 0 by default.
---@field drive? boolean # Whether the engine turns it; true by default.
---@field handbrake? boolean # Whether the handbrake locks it; by default, if it does not steer.
---@field slot? string # The slot or the bone that turns, steers and bounces with it in the picture.

---How a body floats.
---@class Buoyancy
---@field draft? number # The share of its hull that is under water at rest; 0.5 by default. Above 1 it sinks.
---@field size? vector # The box that is its hull; by default the box around the body.
---@field offset? vector # The centre of a hull that has a `size`.
---@field drag? number # How fast water slows it: at 1, to a third in about a second; 2 by default.
---@field forward_drag? number # The same along its Z, where that differs.
---@field spin_drag? number # The same for turning; 2 by default.
---@field righting? number # Radians a second, each second, that turn it upright from its side; 0 by default.

---A point light, or a spot light. It casts no shadow.
---@class Light
---@field color? string # Warm white by default.
---@field intensity? number # At 1, the default, it is as bright close by as the sun.
---@field radius? number # Metres at which it has faded to nothing; 10 by default.
---@field cone? number # Makes it a spot light along the slot's -Z: the angle from its axis to its rim.
---@field flicker? number # The share of its light that comes and goes, from 0 (the default) to 1.
---@field halo? number # Metres across a glow in the air around it; none by default.
---@field night_only? boolean # Whether it comes on at dusk and goes out at dawn.

---Particles. A list of up to 8 of these layers will do for one. `@std/particles` has some ready made.
---@class Emitter
---@field rate? number # Particles a second, from a slot; 10 by default.
---@field count? integer # Particles in a burst; 10 by default.
---@field life? number # Seconds that one lives; 1 by default.
---@field size? number|number[] # Metres across, or up to 8 sizes that it passes through; 0.2 by default.
---@field color? string|string[] # A colour with opacity, or up to 8 that it passes through; by default white, fading.
---@field velocity? vector # At birth, on the slot's axes; 1 m a second upward by default.
---@field spread? number # The angle by which that may stray; 0.3 by default, and pi for every way.
---@field variation? number # The share by which life, speed and size may each fall short; 0.3 by default.
---@field radius? number # They are born within a ball of this radius.
---@field area? vector # They are born within a box of this size.
---@field gravity? number # Metres a second, each second, downward; 0 by default. Below 0 they rise.
---@field drag? number # How fast they slow down: at 1, to a third in about a second.
---@field wind? number # The share of the wind's speed that they take on; 0 by default.
---@field turbulence? number # Metres that they wander off course.
---@field spin? number # The most radians a second that they turn. With any, each starts at its own angle.
---@field streak? number # Draws each along so many seconds of its flight.
---@field pattern? "soft"|"disc"|"puff"|"ring"|"leaf"|"splat" # Their picture; `soft` by default.
---@field texture? string # The path of an image, in place of a pattern.
---@field additive? boolean # Whether they add their light to what is behind them.
---@field glow? boolean # Whether they shine by themselves, unlit; by default, if they are additive.
---@field trail? boolean # Whether they stay behind as the entity moves; true by default.
---@field scale? number # A factor on all its lengths and speeds.

---An ellipsoid of fog, thickest in its middle.
---@class Fog
---@field size? vector # Edge to edge; 20 by 6 by 20 m by default.
---@field color? string # Its colour by day; pale grey by default.
---@field density? number # How much of the light a metre of its middle takes away; 0.2 by default.

---A level surface of water, at the slot's height and along the world's axes. Bodies with `buoyancy` float on it.
---@class Water
---@field size? vector # Edge to edge in X and Z; 20 m each way by default.
---@field color? string # Its colour where it is deep.
---@field clarity? number # Metres that can be seen through it; 3 by default.
---@field waves? number # From 0 for a mirror to 1 for a storm; by default they follow the wind.

---How particles burst.
---@class BurstOptions
---@field direction? vector # The way that their +Y is turned, such as a hit's normal.
---@field scale? number # A factor on all their lengths and speeds.
---@field entity? Entity # An entity that it moves with, and goes with.

---A mark on a surface.
---@class DecalOptions
---@field size? number # Metres across; 0.3 by default.
---@field color? string # With opacity. By default nearly black, or white for a `texture`.
---@field pattern? "soft"|"disc"|"puff"|"ring"|"leaf"|"splat" # Its picture; `soft` by default.
---@field texture? string # The path of an image, in place of a pattern.
---@field angle? number # How far it is turned. By default a texture is upright, and a pattern lies any way.
---@field depth? number # The thickness of the layer in which it marks surfaces; half its size by default.
---@field duration? number # Seconds that it lasts; 30 by default.
---@field fade? number # The last seconds of those, in which it fades; a quarter of them by default.
---@field entity? Entity # An entity that it moves with, and goes with.

---A glowing line that fades.
---@class BeamOptions
---@field color? string # Pale blue by default.
---@field width? number # Metres; 0.05 by default.
---@field duration? number # Seconds that it lasts; 0.2 by default.

---A glowing streak that flies.
---@class TracerOptions
---@field color? string # Pale yellow by default.
---@field width? number # Metres; 0.02 by default.
---@field length? number # Metres; 4 by default.
---@field speed? number # Metres a second; 200 by default.

---A light that fades.
---@class FlashOptions
---@field color? string # Warm white by default.
---@field intensity? number # At 1, it is as bright close by as the sun; 3 by default.
---@field radius? number # Metres at which it has faded to nothing; 8 by default.
---@field halo? number # Metres across a glow in the air around it; none by default.
---@field duration? number # Seconds that it lasts; 0.15 by default.
---@field entity? Entity # An entity that it moves with, and goes with.

---How a model is shown for a while.
---@class ModelEffectOptions
---@field rotation? vector # Pitch, yaw and roll at first.
---@field velocity? vector # Metres a second at first.
---@field gravity? number # Metres a second, each second, downward; 0 by default.
---@field spin? vector # Pitch, yaw and roll, each second.
---@field duration? number # Seconds that it lasts; 1 by default.

---How debugging lines are drawn.
---@class DebugOptions
---@field color? string # Yellow by default.
---@field duration? number # Seconds that they last; one tick by default.
---@field rotation? vector # The pitch, yaw and roll of a box.

---A sound that loops in a slot. With a `size` or a `radius` it fills an area. A path alone will do for one.
---@class SoundSource
---@field file string # A WAV or Ogg Vorbis file.
---@field volume? number # A factor on its amplitude, up to 10; 1 by default.
---@field pitch? number # A factor on its speed, from 0.05 to 8; 1 by default.
---@field range? number # The distance at which it has died away; 50 by default. It is at its loudest within a tenth of that.
---@field group? "effects"|"music"|"ambience"|"voice"|"interface" # The volume control that it obeys: `effects` by default, and `ambience` for an area.
---@field priority? number # When voices are short a higher one wins, however faint. By default 1 for music, voice and interface, and else 0.
---@field subtitle? string # What is shown while it is heard: the key of a message, or the words themselves.
---@field size? vector # The box that it fills, edge to edge.
---@field radius? number # The sphere that it fills.
---@field edge? number # How far outside its area it has died away; 5 by default.

---How a sound plays. With no `position` or `entity`, it is heard everywhere alike.
---@class SoundOptions
---@field position? vector # Where it is.
---@field entity? Entity # What it follows. A loop ends with its entity; another sound plays to its end.
---@field volume? number # A factor on its amplitude, up to 10; 1 by default.
---@field pitch? number # A factor on its speed, from 0.05 to 8; 1 by default.
---@field range? number # The distance at which it has died away; 50 by default. It is at its loudest within a tenth of that.
---@field group? "effects"|"music"|"ambience"|"voice"|"interface" # The volume control that it obeys: `effects` by default, and `ambience` for an area.
---@field priority? number # When voices are short a higher one wins, however faint. By default 1 for music, voice and interface, and else 0.
---@field subtitle? string # What is shown while it is heard: the key of a message, or the words themselves.
---@field pitch_variation? number # How far its pitch may be off, by chance: 0.1 is up to a tenth either way.
---@field loop? boolean # Whether it plays until it is stopped.
---@field fade? number # Seconds in which it rises from silence.
---@field start? number # Seconds of the file to leave out.
---@field player? Player # In the simulation, the only player who hears it.
---@field on_end? fun() # Called when it has played to its end, heard or not, unless it was stopped.

---What is to change in a sound that is playing.
---@class SoundChange
---@field volume? number # Its new volume.
---@field fade? number # Seconds in which it comes to that volume.
---@field pitch? number # Its new pitch.
---@field position? vector # Its new place. It then follows no entity.
