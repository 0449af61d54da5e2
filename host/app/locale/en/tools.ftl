# The status line, notices, the console, the profiler and the inspector.

status-paused = Paused
status-stalled = Waiting for the server
status-speed = Speed ×{ $speed }
status-replay = Replay, tick { $tick }
status-fps = { $fps } fps

notice-more =
    { $count ->
        [one] One more in the console
       *[other] { $count } more in the console
    }

console-hint = Type `help`. Tab completes, Up recalls, Page Up scrolls.
console-more = and { $count } more
console-scrolled =
    { $count ->
        [one] One newer line below
       *[other] { $count } newer lines below
    }

profiler-title = { $fps } fps
profiler-times = { NUMBER($mean, minimumFractionDigits: 1, maximumFractionDigits: 1) } ms a frame, { NUMBER($longest, minimumFractionDigits: 1, maximumFractionDigits: 1) } at worst
profiler-frame = Frame
profiler-tick = Tick
profiler-mods = Mods
profiler-callbacks = Callbacks
profiler-memory = Memory
profiler-per-frame = ms a frame
profiler-per-tick = ms a tick
profiler-lua = Simulation's Lua
profiler-process = Whole program

inspector-title = Inspector
inspector-hint = Click an entity to see what it is.
inspector-gone = Entity { $id } is gone.
inspector-entity = Entity
inspector-fields = Fields
inspector-timers = Timers
inspector-tasks = Tasks
