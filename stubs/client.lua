---@meta _
-- Generated from api/src. To write it again: TIDELOCK_BLESS=1 cargo test generated

---The entities, read-only.
---@class worldlib
world = {}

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

---Returns the entities whose centres are within `radius`, nearest first; only those of `class` if it is given.
---@param position vector
---@param radius number
---@param class? string
---@return Entity[]
function world.near(position, radius, class) end

---The game, read-only. The `frame(dt)` event comes once a frame, or once a tick when there is no window. Where the game has come to. Top-level code runs before the first frame, and sees none of it.
---@class gamelib
---@field player? Player # The player at this machine.
---@field tick integer # The last tick that has run.
---@field time number # Seconds of game time at that tick.
---@field current_mode? string # The full name of the mode.
---@field paused boolean # Whether the game is paused.
---@field real_dt number # Real seconds since the last frame. The `dt` of the `frame` event is game time, which pauses and scales.
---@field fps number # Frames a second, smoothed.
---@field frame_count integer # Frames so far.
game = {}

---Returns the players, by id.
---@return Player[]
function game.players() end

---Messages to and from the simulation.
---@class netlib
net = {}

---Sends a copy of plain data to the simulation's `net.on` handlers, at its next tick.
---@param name string
---@param ... any
function net.send(name, ...) end

---Calls `callback(...)` for each `player:send` of that name.
---@param name string
---@param callback function
---@return Handle
function net.on(name, callback) end

---The point of view. Until a script sets one, it frames all entities.
---@class cameralib
camera = {}

---Places the camera, until it is placed again. `fov` is the angle from the picture's bottom to its top; 1.1 by default.
---
---```lua client
---events.on("frame", function()
---    local hero = game.player and game.player.entity
---    if hero then camera.look_at(hero.position + vector.create(0, 4, 8), hero.position) end
---end)
---```
---@param eye vector
---@param target vector
---@param fov? number
function camera.look_at(eye, target, fov) end

---Leaves an entity out of this frame, as a first-person view does with the player's own.
---@param entity Entity
function camera.hide(entity) end

---Captures the mouse for looking around, or frees it.
---@param captured boolean
function camera.capture_pointer(captured) end

---Things in the world that only this client sees.
---@class drawlib
draw = {}

---Draws a model in this frame.
---@param model Model
---@param position vector
---@param rotation? vector
function draw.model(model, position, rotation) end

---Draws a glowing line in this frame; white, and 2 cm wide, by default.
---@param from vector
---@param to vector
---@param color? string
---@param width? number
function draw.line(from, to, color, width) end

---Sets the sun, the sky and the fog, until they are set again.
---@param sky Sky
function draw.sky(sky) end

---The head-up display. Each call draws in this frame only, over those before it.
---@class hudlib
hud = {}

---Draws any value as text, up to 4,096 bytes of it.
---
---```lua client
---events.on("frame", function()
---    hud.text(("%.0f s"):format(game.time), { anchor = "top", y = 12, size = 32, color = "#ffe080" })
---end)
---```
---@param text any
---@param style? Style
function hud.text(text, style) end

---Draws a filled rectangle.
---@param style? Style
function hud.rect(style) end

---Draws a bar that is full from the left, by a fraction from 0 to 1.
---@param fraction number
---@param style? Style
function hud.bar(fraction, style) end

---Draws a filled circle.
---@param style? Style
function hud.circle(style) end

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
---@overload fun(name: "frame", callback: fun(dt: number)): Handle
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

---The running mod. It also has the fields of a `ModInfo`.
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

---An entity, read-only. Beside these it has the fields that its class lists in `replicate`. Questions about an entity.
---@class Entity
---@field id integer # Its number.
---@field class? string # The full name of its class, while it is alive.
---@field alive boolean # Whether it is in the world.
---@field name? string # Its name.
---@field state? string # The name of its state.
---@field parent? Entity # What it is attached to.
---@field position vector # Where it is drawn in this frame, between its last two ticks.
---@field rotation vector # Pitch, yaw and roll, as it is drawn in this frame.
---@field forward vector # The way that it faces in this frame.
---@field velocity vector # Metres a second.
---@field [string] any
local Entity = {}

---Returns whether its class is, extends or includes the one named.
---@param name string
---@return boolean
function Entity:is_a(name) end

---Returns whether that is its state.
---@param state string
---@return boolean
function Entity:is_in_state(state) end

---Someone who plays; read-only.
---@class Player
---@field id integer # Their number.
---@field name string # Their name.
---@field entity? Entity # What they possess.
---@field shared table # The plain data in their `player.shared`; empty for any other player.
---@field [string] any

---Sun, sky and fog. A key that is left out has its daytime value.
---@class Sky
---@field sun_direction? vector # Toward the sun.
---@field sun_color? string # The colour of sunlight.
---@field sky_color? string # The sky overhead, which also lights the shade.
---@field horizon_color? string # The sky at the horizon, and the fog.
---@field fog_distance? number # How many metres away fog hides everything; 0 for no fog.

---Where and how a HUD item is drawn. Lengths count 720 to the picture's height.
---@class Style
---@field anchor? "top_left"|"top"|"top_right"|"left"|"center"|"right"|"bottom_left"|"bottom"|"bottom_right" # The point of the item that lies on that point of the picture; `top_left` by default.
---@field at? vector # A point of the world to centre it on, in place of an anchor.
---@field x? number # Moves it right.
---@field y? number # Moves it down.
---@field color? string # White by default.
---@field size? number # The height of text; 20 by default.
---@field width? number # Of a rectangle or a bar; 200 by default.
---@field height? number # Of a rectangle or a bar; 16 by default.
---@field radius? number # Of a circle, 4 by default; or of a rectangle's corners.
---@field background? string # The colour of a bar's empty part.

---What an entity looks like: one shape, a list of `parts`, or both.
---@class Model
---@field shape? "box"|"sphere"|"capsule"|"cylinder"|"cone"|"heightfield" # The solid, centred on the entity. A box by default.
---@field size? vector # A box, edge to edge; 1 m each way by default. For a heightfield, its extent in X and Z, and in Y a factor on its heights.
---@field radius? number # Of a sphere, capsule, cylinder or cone; 0.5 by default.
---@field height? number # Of a capsule, tip to tip, or of a cylinder or cone.
---@field heights? number[][] # A heightfield's rows, from -Z to +Z, each from -X to +X.
---@field color? string # `#rgb`, `#rrggbb` or, with opacity, `#rrggbbaa`.
---@field colors? string[][] # A colour for each point of a heightfield.
---@field offset? vector # From the entity's centre.
---@field rotation? vector # Pitch, yaw and roll, on top of the entity's.
---@field glow? boolean # Whether it shines by itself, unlit and casting no shadow.
---@field parts? Model[] # Further shapes, at most 1,024. One with no `color` has the model's.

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
