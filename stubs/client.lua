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

---The game, read-only. The `frame(dt)` event comes once a frame, or once a tick when there is no window. Top-level code runs before the first frame, and so sees nothing of the game.
---@class gamelib
---@field player? Player # The player at this machine.
---@field tick integer # The last tick that has run.
---@field time number # Seconds of game time at that tick.
---@field current_mode? string # The full name of the mode.
---@field paused boolean # Whether the game is paused.
---@field at_title boolean # Whether the game is only the backdrop of the main menu, where it has no input and no HUD.
---@field real_dt number # Real seconds since the last frame. The `dt` of the `frame` event is game time, which pauses and scales.
---@field fps number # Frames a second, smoothed.
---@field frame_count integer # Frames so far.
game = {}

---Returns the players, by id, without the spectators.
---@return Player[]
function game.players() end

---Returns those who only watch, by id.
---@return Player[]
function game.spectators() end

---Messages to and from the simulation. It also names the steps with which a guest predicts its own movement.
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

---Gives the step that `player:predict` names. A guest calls `step(state, input, dt)` for each tick of input that
---the server has yet to play, and again after a correction. It changes the state, or returns the next, as the
---simulation's scripts change the entity in that tick; the host then moves it as physics will. `input` has each
---action's value by its name.
---
---```lua client
---net.predict("slide", function(state, input) state.velocity = input.move * 4 end)
---```
---@param name string
---@param step? fun(state: any, input: table<string, any>, dt: number): table
function net.predict(name, step) end

---The point of view. Until a script sets one, it frames all entities. `@std/cameras` has ready-made ones. Its fields are `nil` until a script has placed it.
---@class cameralib
---@field position? vector # Where it is.
---@field forward? vector # The way that it looks.
---@field fov? number # The angle from the picture's bottom to its top.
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

---Places the camera, until it is placed again.
---@param view View
function camera.set(view) end

---Leaves an entity out of this frame, as a first-person view does with the player's own.
---@param entity Entity
function camera.hide(entity) end

---Captures the mouse for looking around, or frees it.
---@param captured boolean
function camera.capture_pointer(captured) end

---Draws another point of view to an image in this frame, and returns that image's path, `camera:NAME`, which
---serves wherever an image file does. A frame can have eight.
---
---```lua client
---events.on("frame", function()
---    local above = { position = vector.create(0, 200, 0), target = vector.zero, fov = 0.5, extra_sight = 1000 }
---    camera.render("map", above, { width = 160, interval = 0.5 })
---end)
---```
---@param name string
---@param view View
---@param options? RenderOptions
---@return string
function camera.render(name, view, options) end

---Returns where a point of the world appears, in the HUD's units from the top left, as X and Y of a vector; `nil`
---if it is behind the camera, or no script has placed that.
---@param point vector
---@return vector?
function camera.project(point) end

---Returns the direction from the camera through a point of the HUD, such as the pointer; `nil` until a script has
---placed the camera.
---@param point vector
---@return vector?
function camera.ray(point) end

---Queries of the bodies. Casts see the bodies of online entities where they are drawn in this frame; each looks at every body, so make few. The others, and casts in a step of prediction, see them at the last tick, as the simulation's do.
---@class physicslib
---@field gravity vector # Metres a second, each second. Top-level code reads zero.
physics = {}

---Returns the first thing that a ray hits, or `nil`. It passes out of any body that it starts in.
---@param origin vector
---@param direction vector
---@param distance number
---@param filter? Filter
---@return Hit?
function physics.raycast(origin, direction, distance, filter) end

---The same for a sphere that moves along the ray. The hit's `distance` is how far its centre gets.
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

---Returns where a shape would end up if it moved like a character, and whether it would stand on something. Have
---the filter ignore the mover itself.
---@param shape Shape
---@param position vector
---@param motion vector
---@param filter? Filter
---@return vector
---@return boolean
function physics.slide(shape, position, motion, filter) end

---Returns the height of the water's surface above or below a position, with its waves, or `nil`.
---@param position vector
---@return number?
function physics.water_level(position) end

---Things in the world that only this client sees.
---@class drawlib
draw = {}

---Draws a model in this frame. With `{ held = true }`, it is a first-person view model: `position` and `rotation`
---are from the camera, which looks along -Z, and it never sinks into a wall.
---@param model Model
---@param position vector
---@param rotation? vector
---@param options? DrawOptions
function draw.model(model, position, rotation, options) end

---Draws a glowing line in this frame; white, and 2 cm wide, by default.
---@param from vector
---@param to vector
---@param color? string
---@param width? number
function draw.line(from, to, color, width) end

---Puts these keys in place of what the weather gives, until the next call. With none, the weather has them all back.
---@param sky? Sky
function draw.sky(sky) end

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

---The fields give the time of day, the sky and the wind as they are now.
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

---Sounds that only this player hears. A load or a reload ends them.
---@class soundlib
sound = {}

---Plays a WAV or Ogg Vorbis file. A loop goes on until it is stopped, or its entity is gone or offline.
---
---```lua client
---net.on("paid", function() sound.play("sounds/buy.wav", { group = "interface" }) end)
---```
---@param file string
---@param options? SoundOptions
---@return Sound
function sound.play(file, options) end

---Returns the seconds that a file lasts at pitch 1.
---@param file string
---@return number
function sound.length(file) end

---This player's input, as of this frame. It knows the simulation's actions and contexts from the first frame on. Its fields show the devices, which are at rest while a menu or the console is open, and with no window.
---@class inputlib
---@field pointer? vector # Where the pointer is, in the HUD's units from the top left; `nil` while it is captured, outside, or over a window.
---@field mouse_motion vector # The pixels that the captured mouse moved in this frame, times the player's sensitivity; X is right and Y is up.
---@field wheel number # The notches that the wheel turned in this frame; positive away from the player.
---@field uses_gamepad boolean # Whether the last thing that the player touched was a gamepad.
input = {}

---Declares an action that only this client has. It works while the game is paused, and in replays.
---
---```lua client
---local is_open = false
---input.action("map", { label = "Map", keys = { "m", "pad_back" } })
---input.on("map", "started", function() is_open = not is_open end)
---```
---@param name string
---@param def? Action
function input.action(name, def) end

---Declares a context that only this client has. Its actions can take keys from the simulation's.
---@param name string
---@param def? InputContext
function input.context(name, def) end

---Switches one of the client's own contexts on or off.
---@param name string
---@param on boolean
function input.set_context(name, on) end

---Returns whether a context, of the client or the simulation, is on.
---@param name string
---@return boolean
function input.in_context(name) end

---Calls `callback(value, seconds)` before the `frame` event of each frame in which an action is in that phase.
---@param name string
---@param phase "started"|"ongoing"|"triggered"|"completed"|"canceled"
---@param callback function
---@return Handle
function input.on(name, phase, callback) end

---Returns an action's value. The mouse and the wheel give what they did in this frame.
---@param name string
---@return any
function input.value(name) end

---Returns the motion of a `mouse` action that no tick has taken yet. A camera adds it to the simulation's aim.
---@param name string
---@return vector
function input.unsent(name) end

---Returns whether an action left its rest in this frame, as when a button goes down.
---@param name string
---@return boolean
function input.pressed(name) end

---Returns whether an action triggered in this frame.
---@param name string
---@return boolean
function input.triggered(name) end

---Returns whether an action is in a phase in this frame. It can be in several.
---@param name string
---@param phase "started"|"ongoing"|"triggered"|"completed"|"canceled"
---@return boolean
function input.in_phase(name, phase) end

---Returns the real seconds since an action started; 0 while it is at rest.
---@param name string
---@return number
function input.held_for(name) end

---Returns what an action is bound to, such as `Left Shift`, on the device that the player last touched if it
---can; or `nil`. An axis gives a key for each direction, unless `direction` names one, such as `"up"`.
---@param name string
---@param direction? string
---@return string?
function input.key_name(name, direction) end

---The head-up display. Each call draws in this frame only, over those before it.
---@class hudlib
---@field width number # The picture's width in the HUD's units: 1,280 in a window of 16 by 9.
---@field height number # The picture's height in the HUD's units, which is always 720.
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

---Draws a PNG or JPEG file, or what a camera sees, as `camera:NAME`. With only a `width` or a `height` it keeps its
---shape; with neither, each of its pixels is one unit.
---@param path string
---@param style? Style
function hud.image(path, style) end

---Draws a line through up to 4,096 points, `{ x1, y1, x2, y2, ... }`, which count from the anchor.
---
---```lua client
---events.on("frame", function()
---    hud.line({ -8, 0, 8, 0 }, { anchor = "center" })
---    hud.line({ 0, -8, 0, 8 }, { anchor = "center" })
---end)
---```
---@param points number[]
---@param style? Style
function hud.line(points, style) end

---Fills a polygon of up to 128 corners, which are given as for `hud.line`.
---@param points number[]
---@param style? Style
function hud.polygon(points, style) end

---Marks a point of the world with a diamond and a caption. While the point is out of sight, an arrow at the
---picture's edge shows the way.
---
---```lua client
---events.on("frame", function()
---    hud.marker(vector.create(40, 2, -10), "Radio mast", { color = "#ffd060" })
---end)
---```
---@param position vector
---@param caption? any
---@param style? Style
function hud.marker(position, caption, style) end

---Windows. Describe each in every frame in which it is to be seen; a widget returns what the player did to it.
---@class uilib
ui = {}

---Shows a window, and calls `body` to fill it. `options` can be left out. Returns `false` when the player closes
---it, and else `true`. An open window frees the pointer.
---
---```lua client
---local is_open = true
---events.on("frame", function()
---    is_open = is_open and ui.window("Trader", { closable = true }, function()
---        ui.label("Rope is three coins today.")
---        if ui.button("Buy") then
---            print("bought")
---        end
---    end)
---end)
---```
---@param title any
---@param options WindowOptions|function
---@param body? function
---@return boolean
function ui.window(title, options, body) end

---Shows any value as text, which wraps.
---@param text any
---@param options? WidgetOptions
function ui.label(text, options) end

---Shows a button, and returns whether it was pressed.
---@param text any
---@param options? WidgetOptions
---@return boolean
function ui.button(text, options) end

---Shows a box to tick. Returns its new state, and whether the player changed it.
---
---```lua client
---local is_loud, range, name = false, 50, ""
---events.on("frame", function()
---    ui.window("Radio", function()
---        is_loud = ui.checkbox("Loud", is_loud)
---        range = ui.slider("Range", range, { min = 10, max = 100, step = 5 })
---        name = ui.field("Call sign", name)
---    end)
---end)
---```
---@param text any
---@param checked? boolean
---@param options? WidgetOptions
---@return boolean
---@return boolean
function ui.checkbox(text, checked, options) end

---Shows a slider. Returns its new value, and whether the player changed it.
---@param text any
---@param value number
---@param options? WidgetOptions
---@return number
---@return boolean
function ui.slider(text, value, options) end

---Shows lines to choose from, which scroll. Returns the index of the chosen one, and whether the player clicked it.
---@param lines any[]
---@param selected? integer
---@param options? WidgetOptions
---@return integer?
---@return boolean
function ui.list(lines, selected, options) end

---Shows a line of text to edit, with a hint while it is empty. Returns its new text, and whether the player
---pressed Enter in it.
---@param hint any
---@param text? string
---@param options? WidgetOptions
---@return string
---@return boolean
function ui.field(hint, text, options) end

---Shows an image, as `hud.image` does.
---@param path string
---@param options? WidgetOptions
function ui.image(path, options) end

---Shows a bar that is full by a fraction from 0 to 1.
---@param fraction number
---@param options? WidgetOptions
function ui.progress(fraction, options) end

---Shows a dividing line.
function ui.separator() end

---Leaves a gap, of 8 units by default; in a grid, an empty cell.
---@param length? number
function ui.space(length) end

---Puts the widgets that `body` shows side by side.
---@param body function
function ui.row(body) end

---Puts the widgets that `body` shows one below another, within a row or a grid.
---@param body function
function ui.column(body) end

---Puts the widgets that `body` shows in a table of 1 to 64 columns, row after row.
---@param columns integer
---@param body function
function ui.grid(columns, body) end

---Translations, from the Fluent files in each mod's `locale/`.
---@class localelib
---@field language string # The console variable `language`, such as `"en"` or `"pt-BR"`.
locale = {}

---Returns the message for a key, or for `key.attribute`, in the player's language; else in English; else the key.
---
---```lua client
---events.on("frame", function()
---    hud.text(locale.text("arrows-left", { count = 3 }))
---end)
---```
---@param key string
---@param arguments? table<string, any>
---@return string
function locale.text(key, arguments) end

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

---An entity, read-only. Beside these it has the fields that its class lists in `replicate`.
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

---Returns the position and the rotation in the world of a slot or a bone, as it is drawn in this frame; `nil` once the
---entity or its model has gone.
---@param name string
---@return vector?
---@return vector?
function Entity:bone(name) end

---Returns the clip that a layer plays or holds, by default the base, and how far through it is from 0 to 1; or `nil`.
---@param layer? string
---@return string?
---@return number?
function Entity:playing(layer) end

---The state in a step of prediction: the fields that `player:predict` named. It stands for its entity in `ignore`.
---@class Predicted
---@field [string] any
local Predicted = {}

---Makes a character's body taller or shorter, and moves its position so that its feet stay where they are. Returns
---`false`, and changes nothing, if there is no room above it.
---@param height number
---@return boolean
function Predicted:set_height(height) end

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

---Someone who plays; read-only.
---@class Player
---@field id integer # Their number.
---@field name string # Their name.
---@field entity? Entity # What they possess.
---@field spectator boolean # Whether they only watch.
---@field score? number # Their `player.score`, if the simulation has set that to a number.
---@field ping_ms integer # Their round trip to the server in milliseconds; 0 at the server itself.
---@field shared table # The plain data in their `player.shared`; empty for any other player.
---@field [string] any

---A point of view.
---@class View
---@field position vector # Where the eye is.
---@field rotation? vector # Pitch, yaw and roll; at zero it looks along -Z.
---@field target? vector # A point to look at, in place of the pitch and yaw.
---@field fov? number # The angle from the picture's bottom to its top; 1.1 by default.
---@field extra_sight? number # Metres by which fog recedes, for a view from far above.

---How a camera is drawn to an image.
---@class RenderOptions
---@field width? integer # In pixels, at most 1,024; 128 by default.
---@field height? integer # As the width by default.
---@field only? Entity[] # The only entities that it sees, as for a portrait.
---@field interval? number # Seconds of game time between new images; by default each frame has one.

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

---How a model is drawn.
---@class DrawOptions
---@field held? boolean # Whether it is placed from the camera, as a weapon in the hands is.

---Sun, sky and fog. A key that is left out follows the weather.
---@class Sky
---@field sun_direction? vector # Toward the sun.
---@field sun_color? string # The colour of sunlight.
---@field sky_color? string # The sky overhead, which also lights the shade.
---@field horizon_color? string # The sky at the horizon, and the fog.
---@field fog_distance? number # How many metres away fog hides everything; 0 for no fog.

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

---Where and how a HUD item is drawn. Lengths count 720 to the picture's height.
---@class Style
---@field anchor? "top_left"|"top"|"top_right"|"left"|"center"|"right"|"bottom_left"|"bottom"|"bottom_right" # The point of the item that lies on that point of the picture; `top_left` by default.
---@field at? vector # A point of the world to centre it on, in place of an anchor.
---@field cling? boolean # Whether it stays at the picture's edge while `at` is out of sight; true for a marker.
---@field x? number # Moves it right.
---@field y? number # Moves it down.
---@field color? string # White by default. An image is tinted with it.
---@field size? number # The height of text; 20 by default, and 16 for a marker.
---@field align? "left"|"center"|"right" # The side that lines of text keep to; by default the anchor's.
---@field width? number # Of a rectangle or a bar, 200 by default; of an image; or where text wraps.
---@field height? number # Of a rectangle or a bar, 16 by default; or of an image.
---@field radius? number # Of a circle, 4 by default; or of a rectangle's corners.
---@field background? string # The colour of a bar's empty part.
---@field thickness? number # Of a line; 2 by default.
---@field rotation? number # Turns an image about its centre, or a line or polygon about its origin, clockwise.
---@field part? number[] # The left, top, width and height of the part of an image to show, in its pixels.
---@field round? boolean # Whether an image is cut to the circle or ellipse that fits it.

---Where and how a window is shown, in the units of the HUD.
---@class WindowOptions
---@field id? string # Tells it from the mod's other windows; by default its title.
---@field anchor? "top_left"|"top"|"top_right"|"left"|"center"|"right"|"bottom_left"|"bottom"|"bottom_right" # Fixes it to that point of the picture. Without one, the player can drag it.
---@field x? number # Moves it right.
---@field y? number # Moves it down.
---@field width? number # Of its contents; 320 by default.
---@field height? number # Beyond this its contents scroll; by default, beyond the picture's.
---@field closable? boolean # Whether it has a close button.
---@field passive? boolean # Whether it is only to be looked at, and leaves the pointer to the game.

---How a widget is shown.
---@class WidgetOptions
---@field id? string # Tells it from others while its text or its place in the window changes.
---@field tooltip? string # Shown while the pointer rests on it.
---@field enabled? boolean # With `false`, it is dim and cannot be used.
---@field color? string # Of its text or of a progress bar; or the tint of an image.
---@field size? number # The height of its text, from 8 to 72; 17 by default.
---@field width? number # Where the usual one will not do.
---@field height? number # Of an image, also on a button; or of a list, 200 by default.
---@field selected? boolean # Whether a button stands out, as a tab that is open does.
---@field image? string # An image to put on a button.
---@field part? number[] # The left, top, width and height of the part of an image to show, in its pixels.
---@field round? boolean # Whether an image is cut to the circle or ellipse that fits it.
---@field min? number # A slider's least value; 0 by default.
---@field max? number # A slider's greatest value; 1 by default.
---@field step? number # A slider moves by multiples of this.
---@field limit? integer # The most characters of a field, up to 4,096; 256 by default.
---@field focus? boolean # Whether a field takes the keyboard as it appears.
---@field text? string # Written on a progress bar.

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
