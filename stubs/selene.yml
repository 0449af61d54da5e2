# Generated from api/src. To write it again: TIDELOCK_BLESS=1 cargo test generated
base: lua51
globals:
  assert: { args: [{ type: any, required: false }, { type: "...", required: false }] }
  bit.arshift: { args: [{ type: any }, { type: any }] }
  bit.band: { args: [{ type: any }, { type: "...", required: false }] }
  bit.bnot: { args: [{ type: any }] }
  bit.bor: { args: [{ type: any }, { type: "...", required: false }] }
  bit.bswap: { args: [{ type: any }] }
  bit.bxor: { args: [{ type: any }, { type: "...", required: false }] }
  bit.lshift: { args: [{ type: any }, { type: any }] }
  bit.rol: { args: [{ type: any }, { type: any }] }
  bit.ror: { args: [{ type: any }, { type: any }] }
  bit.rshift: { args: [{ type: any }, { type: any }] }
  bit.tobit: { args: [{ type: any }] }
  bit.tohex: { args: [{ type: any }, { type: any, required: false }] }
  bit32.arshift: { args: [{ type: any }, { type: any }] }
  bit32.band: { args: [{ type: "...", required: false }] }
  bit32.bnot: { args: [{ type: any }] }
  bit32.bor: { args: [{ type: "...", required: false }] }
  bit32.btest: { args: [{ type: "...", required: false }] }
  bit32.bxor: { args: [{ type: "...", required: false }] }
  bit32.byteswap: { args: [{ type: any }] }
  bit32.countlz: { args: [{ type: any }] }
  bit32.countrz: { args: [{ type: any }] }
  bit32.extract: { args: [{ type: any }, { type: any }, { type: any, required: false }] }
  bit32.lrotate: { args: [{ type: any }, { type: any }] }
  bit32.lshift: { args: [{ type: any }, { type: any }] }
  bit32.replace: { args: [{ type: any }, { type: any }, { type: any }, { type: any, required: false }] }
  bit32.rrotate: { args: [{ type: any }, { type: any }] }
  bit32.rshift: { args: [{ type: any }, { type: any }] }
  buffer.copy: { args: [{ type: any }, { type: any }, { type: any }, { type: any, required: false }, { type: any, required: false }] }
  buffer.create: { args: [{ type: any }] }
  buffer.fill: { args: [{ type: any }, { type: any }, { type: any }, { type: any, required: false }] }
  buffer.fromstring: { args: [{ type: any }] }
  buffer.len: { args: [{ type: any }] }
  buffer.readbits: { args: [{ type: any }, { type: any }, { type: any }] }
  buffer.readf32: { args: [{ type: any }, { type: any }] }
  buffer.readf64: { args: [{ type: any }, { type: any }] }
  buffer.readi16: { args: [{ type: any }, { type: any }] }
  buffer.readi32: { args: [{ type: any }, { type: any }] }
  buffer.readi8: { args: [{ type: any }, { type: any }] }
  buffer.readstring: { args: [{ type: any }, { type: any }, { type: any }] }
  buffer.readu16: { args: [{ type: any }, { type: any }] }
  buffer.readu32: { args: [{ type: any }, { type: any }] }
  buffer.readu8: { args: [{ type: any }, { type: any }] }
  buffer.tostring: { args: [{ type: any }] }
  buffer.writebits: { args: [{ type: any }, { type: any }, { type: any }, { type: any }] }
  buffer.writef32: { args: [{ type: any }, { type: any }, { type: any }] }
  buffer.writef64: { args: [{ type: any }, { type: any }, { type: any }] }
  buffer.writei16: { args: [{ type: any }, { type: any }, { type: any }] }
  buffer.writei32: { args: [{ type: any }, { type: any }, { type: any }] }
  buffer.writei8: { args: [{ type: any }, { type: any }, { type: any }] }
  buffer.writestring: { args: [{ type: any }, { type: any }, { type: any }, { type: any, required: false }] }
  buffer.writeu16: { args: [{ type: any }, { type: any }, { type: any }] }
  buffer.writeu32: { args: [{ type: any }, { type: any }, { type: any }] }
  buffer.writeu8: { args: [{ type: any }, { type: any }, { type: any }] }
  camera.capture_pointer: { args: [{ type: any }] }
  camera.forward: { any: true }
  camera.fov: { any: true }
  camera.hide: { args: [{ type: any }] }
  camera.look_at: { args: [{ type: any }, { type: any }, { type: any, required: false }] }
  camera.position: { any: true }
  camera.project: { args: [{ type: any }] }
  camera.ray: { args: [{ type: any }] }
  camera.render: { args: [{ type: any }, { type: any }, { type: any, required: false }] }
  camera.set: { args: [{ type: any }] }
  chat.say: { args: [{ type: any }, { type: any, required: false }] }
  collectgarbage: { args: [{ type: any, required: false }] }
  console.command: { args: [{ type: any }, { type: any }, { type: any }] }
  console.get: { args: [{ type: any }] }
  console.set: { args: [{ type: any }, { type: any, required: false }] }
  console.var: { args: [{ type: any }, { type: any, required: false }, { type: any, required: false }] }
  coroutine.close: { args: [{ type: any }] }
  coroutine.isyieldable: { args: [] }
  data.add: { args: [{ type: any }, { type: any }] }
  data.get: { args: [{ type: any }, { type: any, required: false }] }
  data.load: { args: [{ type: any }] }
  data.origin: { args: [{ type: any }, { type: any, required: false }] }
  data.patch: { args: [{ type: any }, { type: any }] }
  data.sections: { args: [{ type: any, required: false }] }
  debug.debug: { removed: true }
  debug.getfenv: { removed: true }
  debug.gethook: { removed: true }
  debug.getinfo: { args: [{ type: any, required: false }, { type: any, required: false }] }
  debug.getlocal: { removed: true }
  debug.getmetatable: { removed: true }
  debug.getregistry: { removed: true }
  debug.getupvalue: { removed: true }
  debug.info: { args: [{ type: "...", required: false }] }
  debug.setfenv: { removed: true }
  debug.sethook: { removed: true }
  debug.setlocal: { removed: true }
  debug.setmetatable: { removed: true }
  debug.setupvalue: { removed: true }
  debug.traceback: { args: [{ type: "...", required: false }] }
  dofile: { removed: true }
  draw.line: { args: [{ type: any }, { type: any }, { type: any, required: false }, { type: any, required: false }] }
  draw.model: { args: [{ type: any }, { type: any }, { type: any, required: false }, { type: any, required: false }] }
  draw.sky: { args: [{ type: any, required: false }] }
  effects.beam: { args: [{ type: any }, { type: any }, { type: any, required: false }] }
  effects.burst: { args: [{ type: any }, { type: any }, { type: any, required: false }] }
  effects.clear: { args: [] }
  effects.debug_arrow: { args: [{ type: any }, { type: any }, { type: any, required: false }] }
  effects.debug_box: { args: [{ type: any }, { type: any }, { type: any, required: false }] }
  effects.debug_line: { args: [{ type: any }, { type: any }, { type: any, required: false }] }
  effects.debug_sphere: { args: [{ type: any }, { type: any }, { type: any, required: false }] }
  effects.decal: { args: [{ type: any }, { type: any }, { type: any, required: false }] }
  effects.flash: { args: [{ type: any }, { type: any, required: false }] }
  effects.model: { args: [{ type: any }, { type: any }, { type: any, required: false }] }
  effects.tracer: { args: [{ type: any }, { type: any }, { type: any, required: false }] }
  events.emit: { args: [{ type: any }, { type: "...", required: false }] }
  events.on: { args: [{ type: any }, { type: any }] }
  game.at_title: { any: true }
  game.current_mode: { any: true }
  game.fps: { any: true }
  game.frame_count: { any: true }
  game.level: { any: true }
  game.load: { args: [{ type: any }] }
  game.mode: { args: [{ type: any }, { type: any }] }
  game.patch: { args: [{ type: any }, { type: any }] }
  game.paused: { any: true }
  game.player: { any: true }
  game.players: { args: [] }
  game.provide: { args: [{ type: any }, { type: any, required: false }] }
  game.quit: { args: [] }
  game.real_dt: { any: true }
  game.save: { args: [{ type: any }] }
  game.service: { args: [{ type: any }] }
  game.set_mode: { args: [{ type: any }] }
  game.spectators: { args: [] }
  game.tick: { any: true }
  game.time: { any: true }
  game.write_level: { args: [{ type: any }, { type: any }] }
  getfenv: { removed: true }
  hud.bar: { args: [{ type: any }, { type: any, required: false }] }
  hud.circle: { args: [{ type: any, required: false }] }
  hud.height: { any: true }
  hud.image: { args: [{ type: any }, { type: any, required: false }] }
  hud.line: { args: [{ type: any }, { type: any, required: false }] }
  hud.marker: { args: [{ type: any }, { type: any, required: false }, { type: any, required: false }] }
  hud.polygon: { args: [{ type: any }, { type: any, required: false }] }
  hud.rect: { args: [{ type: any, required: false }] }
  hud.text: { args: [{ type: any, required: false }, { type: any, required: false }] }
  hud.width: { any: true }
  input.action: { args: [{ type: any }, { type: any, required: false }] }
  input.context: { args: [{ type: any }, { type: any, required: false }] }
  input.held_for: { args: [{ type: any }] }
  input.in_context: { args: [{ type: any }] }
  input.in_phase: { args: [{ type: any }, { type: any }] }
  input.key_name: { args: [{ type: any }, { type: any, required: false }] }
  input.mouse_motion: { any: true }
  input.on: { args: [{ type: any }, { type: any }, { type: any }] }
  input.pointer: { any: true }
  input.pressed: { args: [{ type: any }] }
  input.set_context: { args: [{ type: any }, { type: any }] }
  input.triggered: { args: [{ type: any }] }
  input.unsent: { args: [{ type: any }] }
  input.uses_gamepad: { any: true }
  input.value: { args: [{ type: any }] }
  input.wheel: { any: true }
  io.close: { removed: true }
  io.flush: { removed: true }
  io.input: { removed: true }
  io.lines: { removed: true }
  io.open: { removed: true }
  io.output: { removed: true }
  io.popen: { removed: true }
  io.read: { removed: true }
  io.stdin: { removed: true }
  io.tmpfile: { removed: true }
  io.type: { removed: true }
  io.write: { args: [{ type: "...", required: false }] }
  jobs.run: { args: [{ type: any }, { type: any, required: false }, { type: any, required: false }] }
  load: { args: [{ type: any, required: false }, { type: any, required: false }, { type: any, required: false }, { type: any, required: false }] }
  loadfile: { removed: true }
  loadstring: { args: [{ type: any }, { type: any, required: false }] }
  locale.language: { any: true }
  locale.text: { args: [{ type: any }, { type: any, required: false }] }
  log.error: { args: [{ type: "...", required: false }] }
  log.info: { args: [{ type: "...", required: false }] }
  log.warn: { args: [{ type: "...", required: false }] }
  math.clamp: { args: [{ type: any }, { type: any }, { type: any }] }
  math.e: { any: true }
  math.isfinite: { args: [{ type: any }] }
  math.isinf: { args: [{ type: any }] }
  math.isnan: { args: [{ type: any }] }
  math.lerp: { args: [{ type: any }, { type: any }, { type: any }] }
  math.map: { args: [{ type: any }, { type: any }, { type: any }, { type: any }, { type: any }] }
  math.nan: { any: true }
  math.noise: { args: [{ type: any }, { type: any, required: false }, { type: any, required: false }] }
  math.phi: { any: true }
  math.random: { args: [{ type: any, required: false }, { type: any, required: false }] }
  math.randomseed: { args: [{ type: any }] }
  math.round: { args: [{ type: any }] }
  math.sign: { args: [{ type: any }] }
  math.sqrt2: { any: true }
  math.tau: { any: true }
  mod.caller: { args: [] }
  mod.find: { args: [{ type: any }] }
  mod.id: { any: true }
  mod.keep: { args: [{ type: any }, { type: any, required: false }] }
  mod.migration: { args: [{ type: any }, { type: any }] }
  mod.name: { any: true }
  mod.rename_class: { args: [{ type: any }, { type: any }] }
  mod.settings: { any: true }
  mod.shared: { any: true }
  mod.version: { any: true }
  module: { removed: true }
  nav.configure: { args: [{ type: any }] }
  nav.edges: { args: [{ type: any }, { type: any }, { type: any, required: false }] }
  nav.nearest: { args: [{ type: any }, { type: any, required: false }, { type: any, required: false }] }
  nav.path: { args: [{ type: any }, { type: any }, { type: any, required: false }] }
  nav.random: { args: [{ type: any }, { type: any }, { type: any, required: false }] }
  nav.request: { args: [{ type: any }, { type: any }, { type: any }, { type: any, required: false }] }
  nav.straight: { args: [{ type: any }, { type: any }, { type: any, required: false }] }
  net.on: { args: [{ type: any }, { type: any }, { type: any, required: false }] }
  net.predict: { args: [{ type: any }, { type: any, required: false }] }
  net.send: { args: [{ type: any }, { type: "...", required: false }] }
  newproxy: { removed: true }
  next: { args: [{ type: any }, { type: any, required: false }] }
  os.clock: { args: [] }
  os.date: { args: [{ type: any, required: false }, { type: any, required: false }] }
  os.difftime: { args: [{ type: any }, { type: any }] }
  os.execute: { removed: true }
  os.exit: { removed: true }
  os.getenv: { removed: true }
  os.remove: { removed: true }
  os.rename: { removed: true }
  os.setlocale: { removed: true }
  os.time: { args: [{ type: any, required: false }] }
  os.tmpname: { removed: true }
  physics.explode: { args: [{ type: any }, { type: any }, { type: any, required: false }] }
  physics.gravity: { any: true }
  physics.joint: { args: [{ type: any }, { type: any }, { type: any, required: false }, { type: any, required: false }] }
  physics.overlap: { args: [{ type: any }, { type: any }, { type: any, required: false }] }
  physics.raycast: { args: [{ type: any }, { type: any }, { type: any }, { type: any, required: false }] }
  physics.raycast_many: { args: [{ type: any }, { type: any, required: false }] }
  physics.shapecast: { args: [{ type: any }, { type: any }, { type: any }, { type: any }, { type: any, required: false }, { type: any, required: false }] }
  physics.slide: { args: [{ type: any }, { type: any }, { type: any }, { type: any, required: false }] }
  physics.spherecast: { args: [{ type: any }, { type: any }, { type: any }, { type: any }, { type: any, required: false }] }
  physics.water_level: { args: [{ type: any }] }
  print: { args: [{ type: "...", required: false }] }
  rawlen: { args: [{ type: any }] }
  require: { args: [{ type: any }] }
  sectors.at: { args: [{ type: any }] }
  sectors.ground: { args: [{ type: any }, { type: any }] }
  sectors.keep: { args: [{ type: any }, { type: any }] }
  sectors.memory: { args: [] }
  sectors.release: { args: [{ type: any }, { type: any }] }
  sectors.state: { args: [{ type: any }, { type: any }] }
  senses.hear: { args: [{ type: any }, { type: any }, { type: any }, { type: any, required: false }] }
  senses.see: { args: [{ type: any }, { type: any }, { type: any }] }
  senses.see_many: { args: [{ type: any }] }
  setfenv: { removed: true }
  sound.length: { args: [{ type: any }] }
  sound.play: { args: [{ type: any }, { type: any, required: false }] }
  string.dump: { removed: true }
  string.pack: { args: [{ type: any }, { type: "...", required: false }] }
  string.packsize: { args: [{ type: any }] }
  string.split: { args: [{ type: any }, { type: any, required: false }] }
  string.unpack: { args: [{ type: any }, { type: any }, { type: any, required: false }] }
  table.clear: { args: [{ type: any }] }
  table.clone: { args: [{ type: any }] }
  table.create: { args: [{ type: any }, { type: any, required: false }] }
  table.find: { args: [{ type: any }, { type: any, required: false }, { type: any, required: false }] }
  table.foreach: { args: [{ type: any }, { type: any }] }
  table.freeze: { args: [{ type: any }] }
  table.getn: { args: [{ type: any }] }
  table.isfrozen: { args: [{ type: any }] }
  table.move: { args: [{ type: any }, { type: any }, { type: any }, { type: any }, { type: any, required: false }] }
  table.pack: { args: [{ type: "...", required: false }] }
  table.unpack: { args: [{ type: any }, { type: any, required: false }, { type: any, required: false }] }
  task.find: { args: [{ type: any }] }
  task.spawn: { args: [{ type: any }, { type: "...", required: false }] }
  task.start: { args: [{ type: any }, { type: any }, { type: "...", required: false }] }
  task.wait: { args: [{ type: any, required: false }] }
  task.wait_for: { args: [{ type: any }, { type: any, required: false }] }
  test: { args: [{ type: any }, { type: any }, { type: any, required: false }] }
  test.equal: { args: [{ type: any, required: false }, { type: any, required: false }, { type: any, required: false }] }
  test.errors: { args: [{ type: any }, { type: any, required: false }] }
  test.hold: { args: [{ type: any }, { type: any, required: false }, { type: any, required: false }] }
  test.near: { args: [{ type: any, required: false }, { type: any, required: false }, { type: any, required: false }, { type: any, required: false }] }
  test.player: { args: [] }
  test.press: { args: [{ type: any }, { type: any, required: false }, { type: any, required: false }] }
  test.release: { args: [{ type: any }] }
  test.reload: { args: [] }
  test.save_and_load: { args: [] }
  test.ticks: { args: [{ type: any }] }
  test.wait_until: { args: [{ type: any }, { type: any, required: false }] }
  timer.after: { args: [{ type: any }, { type: any }, { type: "...", required: false }] }
  timer.every: { args: [{ type: any }, { type: any }, { type: "...", required: false }] }
  tostring: { args: [{ type: any, required: false }] }
  typeof: { args: [{ type: any, required: false }] }
  ui.button: { args: [{ type: any, required: false }, { type: any, required: false }] }
  ui.checkbox: { args: [{ type: any, required: false }, { type: any, required: false }, { type: any, required: false }] }
  ui.column: { args: [{ type: any }] }
  ui.field: { args: [{ type: any, required: false }, { type: any, required: false }, { type: any, required: false }] }
  ui.grid: { args: [{ type: any }, { type: any }] }
  ui.image: { args: [{ type: any }, { type: any, required: false }] }
  ui.label: { args: [{ type: any, required: false }, { type: any, required: false }] }
  ui.list: { args: [{ type: any }, { type: any, required: false }, { type: any, required: false }] }
  ui.progress: { args: [{ type: any }, { type: any, required: false }] }
  ui.row: { args: [{ type: any }] }
  ui.separator: { args: [] }
  ui.slider: { args: [{ type: any, required: false }, { type: any }, { type: any, required: false }] }
  ui.space: { args: [{ type: any, required: false }] }
  ui.window: { args: [{ type: any, required: false }, { type: any }, { type: any, required: false }] }
  utf8.char: { args: [{ type: "...", required: false }] }
  utf8.charpattern: { any: true }
  utf8.codepoint: { args: [{ type: any }, { type: any, required: false }, { type: any, required: false }] }
  utf8.codes: { args: [{ type: any }] }
  utf8.len: { args: [{ type: any }, { type: any, required: false }, { type: any, required: false }] }
  utf8.offset: { args: [{ type: any }, { type: any }, { type: any, required: false }] }
  vector.abs: { args: [{ type: any }] }
  vector.angle: { args: [{ type: any }, { type: any }, { type: any, required: false }] }
  vector.ceil: { args: [{ type: any }] }
  vector.clamp: { args: [{ type: any }, { type: any }, { type: any }] }
  vector.create: { args: [{ type: any }, { type: any }, { type: any, required: false }] }
  vector.cross: { args: [{ type: any }, { type: any }] }
  vector.dot: { args: [{ type: any }, { type: any }] }
  vector.floor: { args: [{ type: any }] }
  vector.lerp: { args: [{ type: any }, { type: any }, { type: any }] }
  vector.magnitude: { args: [{ type: any }] }
  vector.max: { args: [{ type: any }, { type: "...", required: false }] }
  vector.min: { args: [{ type: any }, { type: "...", required: false }] }
  vector.normalize: { args: [{ type: any }] }
  vector.one: { any: true }
  vector.sign: { args: [{ type: any }] }
  vector.zero: { any: true }
  vfs.exists: { args: [{ type: any }] }
  vfs.list: { args: [{ type: any }] }
  vfs.read: { args: [{ type: any }] }
  weather.clouds: { any: true }
  weather.current_wind: { any: true }
  weather.day: { any: true }
  weather.day_length: { any: true }
  weather.daylight: { any: true }
  weather.flash: { any: true }
  weather.fog_distance: { any: true }
  weather.gusts: { any: true }
  weather.lightning: { any: true }
  weather.rain: { any: true }
  weather.reset: { args: [] }
  weather.sea_level: { any: true }
  weather.set: { args: [{ type: any }, { type: any, required: false }] }
  weather.sun_direction: { any: true }
  weather.sun_heading: { any: true }
  weather.time_of_day: { any: true }
  weather.wetness: { any: true }
  weather.wind: { any: true }
  world.add_observer: { args: [{ type: any }] }
  world.all: { args: [{ type: any, required: false }] }
  world.class: { args: [{ type: any }, { type: any }] }
  world.component: { args: [{ type: any }, { type: any }] }
  world.count: { args: [{ type: any, required: false }] }
  world.find: { args: [{ type: any }] }
  world.get: { args: [{ type: any }] }
  world.load_level: { args: [{ type: any }] }
  world.near: { args: [{ type: any }, { type: any }, { type: any, required: false }] }
  world.observer_distance: { args: [{ type: any }] }
  world.observers: { args: [] }
  world.patch: { args: [{ type: any }, { type: any }] }
  world.remove_observer: { args: [{ type: any }] }
  world.spawn: { args: [{ type: any }, { type: any, required: false }] }
