//! A mod that runs away is stopped, and no mod can change what belongs to another or to the host.

use crate::support::{Run, Sandbox, assert_has};

/// Short, yet thousands of times what an innocent mod here needs.
pub const SHORT_TIME: &str = "--set script_timeout_ms=120";
/// Only memory can be the cause.
pub const LITTLE_MEMORY: &str = "--set script_memory_mb=8 --set script_timeout_ms=50000";
pub const TIME: &str = "ran for too long (timeout)";
pub const MEMORY: &str = "used too much memory";
pub const TICKS: u64 = 40;

/// A realm's file, and the event that it gets at each tick.
pub type Realm = (&'static str, &'static str);
pub const SIMULATION: Realm = ("init.lua", "tick");
pub const CLIENT: Realm = ("client.lua", "frame");

/// A mod for each named piece of code, which it runs at every tick, and `zz`, which counts the ticks after them.
pub fn culprits((file, event): Realm, cases: &[(&str, &str)]) -> Sandbox {
    let sandbox = Sandbox::new(&[]);
    for (id, code) in cases.iter().chain(&[("zz", "count = (count or 0) + 1; print(count)")]) {
        sandbox.write(&format!("{id}/{file}"), format!("events.on('{event}', function() {code} end)"));
    }
    sandbox
}

/// Plays the mods that [`culprits`] made, and insists that `zz` missed no tick and that the game was saved.
#[track_caller]
pub fn play_on(sandbox: &Sandbox, cases: &[(&str, &str)], options: &str) -> Run {
    let ids: Vec<_> = cases.iter().map(|(id, _)| *id).collect();
    let line = format!("{} zz --headless --ticks {TICKS} --save s --report r.json {options}", ids.join(" "));
    let run = sandbox.run(&line).exits(0);
    let counts: Vec<u64> = run.lines().iter().filter_map(|line| line.parse().ok()).collect();
    assert_eq!(counts, Vec::from_iter(1..=TICKS), "{}", run.stderr);
    assert!(sandbox.path("savegames/s.save").exists(), "{}", run.stderr);
    run
}

/// The mods that `r.json` gives as suspended.
pub fn suspended(sandbox: &Sandbox) -> Vec<String> {
    let report = sandbox.json("r.json");
    let mods = report["mods"].as_array().unwrap().iter().filter(|found| found["status"] == "suspended");
    mods.map(|found| found["id"].as_str().unwrap().to_owned()).collect()
}

/// Insists that each case, and nothing else, is suspended for `cause`.
#[track_caller]
pub fn all_suspended(realm: Realm, options: &str, cause: &str, cases: &[(&str, &str)]) -> Sandbox {
    let sandbox = culprits(realm, cases);
    let run = play_on(&sandbox, cases, options);
    cases.iter().for_each(|(id, _)| assert_has(&run.stderr, &format!("mod `{id}` {cause}")));
    assert_eq!(suspended(&sandbox), Vec::from_iter(cases.iter().map(|(id, _)| *id)));
    sandbox
}

#[test]
fn an_endless_loop_is_stopped_wherever_it_hides() {
    let cases = [
        ("handler", "while true do end"),
        ("retry", "while true do pcall(function() while true do end end) end"),
        ("coroutine", "while true do coroutine.resume(coroutine.create(function() while true do end end)) end"),
        ("error_handler", "while true do xpcall(error, function() while true do end end) end"),
        ("comparator", "table.sort({ 3, 2, 1 }, function() while true do end end)"),
        ("metamethod", "return setmetatable({}, { __index = function() while true do end end }).x"),
        ("pattern", "string.find(string.rep('a', 100000), '.-.-.-.-b')"),
        ("substitution", "string.gsub(string.rep('a', 1e6), 'a*b', '')"),
    ];
    for realm in [SIMULATION, CLIENT] {
        all_suspended(realm, SHORT_TIME, TIME, &cases);
    }
}

#[test]
fn a_loop_that_runs_no_lua_is_stopped() {
    let alike =
        "local s = string.rep('a', 2e6) local t = {} for i = 1, 1e5 do t[i] = i <= 4 and s .. i or t[i - 4] end";
    let [plain, by_host] = ["table.sort(t)", "table.sort(t, string.match)"].map(|sort| format!("{alike} {sort}"));
    let cases = [
        ("long_strings", plain.as_str()),
        ("host_comparator", &by_host),
        ("host_lt", "table.sort(table.create(1e5, setmetatable(table.create(1e5, 1), { __lt = table.find })))"),
        (
            "host_eq",
            "local m = { __eq = table.find } local t = setmetatable(table.create(1e6, 1), m)
             table.find(table.create(1e6, t), setmetatable({}, m))",
        ),
        ("host_timers", "local t = table.create(1e6, 1) for _ = 1, 5000 do timer.every(0, table.maxn, t) end"),
        (
            "failing_timers",
            "local t = table.create(1e5, 'a') t[1e5] = true for _ = 1, 5000 do timer.every(0, table.concat, t) end",
        ),
    ];
    all_suspended(SIMULATION, SHORT_TIME, TIME, &cases);
}

#[test]
fn a_long_sort_gives_the_order_of_a_short_one() {
    let sandbox = Sandbox::script(
        "events.on('start', function()
            local boxed = { __lt = function(a, b) return a.rank < b.rank end }
            local list, copy, numbers = {}, {}, {}
            for id = 1, 500 do list[id] = setmetatable({ id = id, rank = math.random(9) }, boxed); copy[id] = list[id] end
            table.sort(list)
            table.sort(copy, boxed.__lt)
            for index = 1, 500 do assert(list[index].id == copy[index].id) end
            for index = 1, 140000 do numbers[index] = index * 7919 % 140000 end
            table.sort(numbers)
            for index, number in ipairs(numbers) do assert(number == index - 1) end
            print(pcall(table.sort, { 1, 'x' }))
        end)",
    );
    assert_has(&sandbox.play("m", 1).stdout, "attempt to compare");
}

#[test]
fn a_loop_at_load_leaves_the_mod_out() {
    for (file, _) in [SIMULATION, CLIENT] {
        let sandbox = Sandbox::new(&[
            (&format!("stuck/{file}"), "\nwhile true do end"),
            ("outpost/init.lua", "events.on('tick', function() print('plays') end)"),
        ]);
        let options = "--headless --ticks 1 --set script_timeout_ms=120 --set script_load_timeout_ms=300";
        let run = sandbox.run(options).exits(0).says(&format!("mod `stuck` {TIME}")).says(&format!("stuck/{file}:2"));
        assert_eq!(run.lines(), ["plays"]);
        sandbox.run(&format!("stuck {options}")).exits(1);
    }
}

#[test]
fn the_time_for_loading_is_never_less_than_that_for_a_tick() {
    let sandbox = Sandbox::new(&[("m/client.lua", "for _ = 1, 1e8 do end print('loaded')")]);
    let limits = "--set script_load_timeout_ms=1 --set script_timeout_ms=50000";
    assert_eq!(sandbox.play(&format!("m {limits}"), 1).lines(), ["loaded"]);
}

#[test]
fn a_list_of_one_long_string_many_times_over_is_refused_before_it_is_copied() {
    let sandbox = Sandbox::script("input.action('x', { keys = table.create(1e4, string.rep('x', 60000)) })");
    sandbox.run("m --headless --ticks 1").exits(1).says("strings come to at most 16 MiB");
}

#[test]
fn a_memory_bomb_is_stopped_and_the_save_after_it_loads() {
    let cases = [
        ("one_block", "kept = string.rep('x', 1e8)"),
        ("caught", "pcall(string.rep, 'x', 1e8) print(0)"),
        ("doubling", "kept = 'x' while true do kept = kept .. kept end"),
        ("many_blocks", "kept = {} while true do kept[#kept + 1] = string.rep('x', 1e4) .. #kept end"),
        ("many_tables", "while true do kept = { kept, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15 } end"),
        ("coroutine", "coroutine.wrap(function() local t while true do t = { t, buffer.create(1e4) } end end)()"),
        ("in_a_library", "table.concat(table.create(1e5, string.rep('a', 1e5)))"),
        ("in_the_host", "log.info(string.format(string.rep('%s', 99), {}, unpack(table.create(98, ('a'):rep(1e6)))))"),
        ("string_too_large", "string.rep('xx', 2 ^ 30)"),
        ("table_too_large", "table.create(2 ^ 30)"),
        ("buffer_too_large", "buffer.create(2 ^ 31 - 1)"),
        ("compiled_code", "local gap = string.rep(' ', 1e4) for i = 1, 1e9 do loadstring('return ' .. i .. gap) end"),
    ];
    all_suspended(CLIENT, LITTLE_MEMORY, MEMORY, &cases);
    let sandbox = all_suspended(SIMULATION, LITTLE_MEMORY, MEMORY, &cases);
    let loaded = sandbox.run(&format!("--load s --headless --ticks 1 {LITTLE_MEMORY}")).exits(0);
    assert_eq!(loaded.lines(), [(TICKS + 1).to_string()]);
}

#[test]
fn a_save_of_data_that_packs_very_tightly_loads() {
    let sandbox = Sandbox::script(
        "local blank
        events.on('start', function() blank = string.rep('\\0', 3e7) end)
        events.on('tick', function() print(#blank) end)",
    );
    sandbox.play("m --save s", 1);
    assert_eq!(sandbox.play("--load s", 1).lines(), ["30000000"]);
}

#[test]
fn a_script_that_would_take_long_to_compile_is_refused() {
    let sandbox = Sandbox::script(
        "for _, source in ipairs({
            string.rep('for k in t do end ', 20001),
            string.rep('return function() ', 200) .. 'return [[' .. string.rep(' ', 4e5) .. ']]' .. string.rep(' end', 200),
            'return {' .. string.rep('1,', 1e6) .. '}',
            string.rep(' ', 17e6),
        }) do print(loadstring(source)) end",
    );
    let run = sandbox.play("m", 1);
    assert_eq!(run.lines().iter().filter(|line| line.starts_with("nil") && line.contains("split it")).count(), 4);
}

#[test]
fn endless_recursion_and_rings_of_events_are_plain_errors() {
    let cases = [
        ("calls", "local function f() return 1 + f() end f()"),
        ("metamethods", "return setmetatable({}, { __index = function(t, k) return t[k] end }).x"),
        ("events", "ring = ring or events.on('a', function() events.emit('a') events.emit('a') end) events.emit('a')"),
    ];
    for realm in [SIMULATION, CLIENT] {
        let sandbox = culprits(realm, &cases);
        play_on(&sandbox, &cases, "--set script_timeout_ms=50000").says("stack overflow").says("more than 60 deep");
        assert_eq!(suspended(&sandbox), [""; 0]);
    }
    let sandbox = Sandbox::script(
        "local function to(state) return { on_enter = function(self) self:goto_state(state) end } end
        world.class('c', { initial_state = 'a', states = { a = to('b'), b = to('a') } })
        events.on('start', function() world.spawn('c') end)
        events.on('tick', function() print('plays') end)",
    );
    assert_eq!(sandbox.run("m --headless --ticks 1").exits(0).says("m/init.lua:").lines(), ["plays"]);
}

#[test]
fn an_error_at_every_tick_is_one_report_with_a_count() {
    for realm @ (file, _) in [SIMULATION, CLIENT] {
        let sandbox = culprits(realm, &[("faulty", "error('no luck')")]);
        let run = sandbox.run("faulty zz --headless --ticks 600 --report r.json").exits(0);
        assert_eq!((run.lines().len(), run.stderr.matches("-->").count()), (600, 1), "{}", run.stderr);
        let report = sandbox.json("r.json");
        let [error] = &report["errors"].as_array().unwrap()[..] else { panic!("{report}") };
        assert_eq!([&error["mod"], &error["file"]], ["faulty", &format!("faulty/{file}")]);
        assert_eq!([&error["line"], &error["count"]], [1, 600]);
    }
}

#[test]
fn blame_follows_the_code_that_fails_or_loops() {
    for realm @ (file, _) in [SIMULATION, CLIENT] {
        // Once `lib` is suspended, each further call of `spin` fails at once.
        let cases = [("lib", ""), ("user", "require('@lib')[game.tick == 1 and 'fail' or 'spin']()")];
        let sandbox = culprits(realm, &cases);
        let library = "return {\nfail = function() error('no luck') end,\nspin = function() while true do end end }";
        sandbox.write(&format!("lib/{file}"), library);
        play_on(&sandbox, &cases, SHORT_TIME).says(&format!("mod `lib` {TIME}")).says(&format!("lib/{file}:3"));
        assert_eq!(suspended(&sandbox), ["lib"]);
        let error = &sandbox.json("r.json")["errors"][0];
        assert_eq!([&error["mod"], &error["message"]], ["lib", "no luck"]);
    }
}

#[test]
fn a_mod_is_not_blamed_for_being_called_without_end() {
    let cases = [
        ("listener", "heard = heard or events.on('ping', function() end)"),
        ("shouter", "local t = table.create(2e6, 1) while true do table.maxn(t) events.emit('ping') end"),
    ];
    let sandbox = culprits(SIMULATION, &cases);
    play_on(&sandbox, &cases, SHORT_TIME);
    assert_eq!(suspended(&sandbox), ["shouter"]);
}

#[test]
fn a_replay_repeats_suspensions_exactly() {
    let cases = [
        ("looping", "for i = 1, math.huge do mod.shared.reached = i end"),
        ("by_timers", "local t = table.create(2e5, 1) for _ = 1, 3000 do timer.after(0, table.maxn, t) end"),
        ("growing", "while true do kept = { kept, buffer.create(1e4) } end"),
        ("too_large", "before = true string.rep('xx', 2 ^ 30)"),
        ("saving", "hook = hook or events.on('save_state', function() for i = 1, math.huge do reached = i end end)"),
    ];
    let sandbox = culprits(SIMULATION, &cases);
    let limits = "--set script_memory_mb=8 --set script_load_timeout_ms=1000";
    play_on(&sandbox, &cases, &format!("{SHORT_TIME} {limits} --record r.replay --exec 'wait 20; save early'"));
    assert_eq!(suspended(&sandbox).len(), cases.len());
    let replayed = sandbox.run("replay r.replay --headless --report again.json").exits(0).says("matches");
    replayed.says(&format!("mod `looping` {TIME}")).says(&format!("mod `too_large` {MEMORY}"));
    assert_eq!(sandbox.json("again.json")["state_hash"], sandbox.json("r.json")["state_hash"]);
}

#[test]
fn a_suspended_mod_keeps_its_state_timers_and_tasks() {
    let sandbox = Sandbox::script(
        "local ticks = 0
        events.on('start', function()
            timer.after(0.1, function() print('timer', ticks) end)
            task.spawn(function() local own = 'kept' task.wait(0.2) print('task', own) end)
        end)
        events.on('tick', function()
            ticks = ticks + 1
            while ticks == 3 do end
        end)",
    );
    let brief = |config: &mut tidelock::Config| config.set.push(("script_timeout_ms".into(), "120".into()));
    let mut game = sandbox.try_host(&["m"], brief).unwrap();
    assert_has(&game.ticks(30).said(), TIME);
    game.host.save("s").unwrap();
    assert_eq!(game.prints(), [""; 0]);
    game.command("script_timeout_ms 50000; reload");
    for mut game in [game, sandbox.load(&["m"], "s")] {
        assert_eq!(game.ticks(1).prints(), ["timer\t3", "task\tkept"]);
    }
}

#[test]
fn numbers_that_are_not_finite_never_reach_physics() {
    let sandbox = Sandbox::script(
        "world.class('ball', { body = { kind = 'dynamic', shape = 'sphere', gravity_scale = 0 } })
        events.on('start', function()
            ball = world.spawn('ball')
            for _, number in ipairs({ 0 / 0, 1 / 0, -1 / 0, 1e300 }) do
                local bad = vector.create(0, number, 0)
                for _, field in ipairs({ 'position', 'velocity', 'rotation', 'angular_velocity' }) do
                    assert(not pcall(function() ball[field] = bad end) and not pcall(world.spawn, 'ball', { [field] = bad }))
                end
                for _, method in ipairs({ 'teleport', 'apply_force', 'apply_impulse' }) do
                    assert(not pcall(ball[method], ball, bad))
                end
                for _, key in ipairs({ 'radius', 'mass', 'friction', 'restitution', 'gravity_scale' }) do
                    assert(not pcall(ball.set_body, ball, { shape = 'sphere', [key] = number }))
                end
                assert(not pcall(function() physics.gravity = bad end))
            end
        end)
        timer.every(0.5, function() print(world.count(), ball.position, ball.velocity) end)",
    );
    assert_eq!(sandbox.play("m", 30).lines(), ["1\t0, 0, 0\t0, 0, 0"]);
}

#[test]
fn a_destroyed_entity_never_becomes_another() {
    let sandbox = Sandbox::script(
        "world.class('c', {})
        local dead = {}
        events.on('tick', function()
            local new = world.spawn('c')
            for _, old in ipairs(dead) do
                assert(not old.alive and old ~= new and old.id < new.id and not world.get(old.id))
                assert(not pcall(old.destroy, old) and not pcall(function() old.name = 'x' end))
            end
            assert(new.alive and not new.name)
            new:destroy()
            dead[#dead + 1] = new
        end)",
    );
    sandbox.play("m --exec 'wait 5; save s; load s; wait 5; reload'", 20);
}

/// Tries every way of writing to every table that it can reach without being handed it, and prints what gave way.
const MEDDLER: &str = "
    local seen, reached = { [_G] = true, [mod] = true, [package] = true }, {}
    local function reach(name, value)
        if type(value) ~= 'table' or seen[value] then return end
        seen[value], reached[#reached + 1] = true, { name, value }
        reach('metatable of ' .. name, getmetatable(value))
        for key, inner in pairs(value) do reach(name .. '.' .. tostring(key), inner) end
    end
    for name in NAMES:gmatch('%S+') do reach(name, _G[name]) end
    for name, value in pairs({ string = '', vector = vector.zero, globals = _G, mod = mod, handle = events.on('x', print) }) do
        reach('metatable of ' .. name, getmetatable(value))
    end
    reach('handle', events.on('x', print))
    reach('settings', mod.find('victim').settings)
    assert(#reached > 18)

    local ways = {
        assign = function(t) t.planted = 1 end,
        erase = function(t) t[next(t) or 'tick'] = nil end,
        rawset = function(t) rawset(t, 'planted', 1) end,
        insert = function(t) table.insert(t, 1) end,
        insert_at = function(t) table.insert(t, 1, 1) end,
        move = function(t) table.move({ 1 }, 1, 1, 1, t) end,
        clear = table.clear,
        sort = table.sort,
        setmetatable = function(t) setmetatable(t, {}) end,
        as_globals = function(t) load('planted = 1', 'x', 't', t)() end,
        as_newindex = function(t) setmetatable({}, { __newindex = t }).planted = 1 end,
    }
    for _, target in ipairs(reached) do
        for way, change in pairs(ways) do
            if pcall(change, target[2]) then print(target[1], way) end
        end
        package.loaded = target[2]
        pcall(require, 'string')
    end
    package.loaded = {}
    assert(not pcall(setmetatable, _G, nil) and not pcall(setmetatable, mod, nil))

    for _, name in ipairs({ 'getfenv', 'setfenv', 'dofile', 'loadfile', 'newproxy', 'secret' }) do assert(not _G[name], name) end
    assert(not (io.open or io.popen or io.lines or os.execute or os.getenv or os.remove or string.dump or package.loadlib))
    assert(not (debug.getupvalue or debug.setupvalue or debug.getlocal or debug.getregistry or debug.setmetatable))
    assert(not load('\\27Lua') and not load('\\6\\3\\0\\0') and not pcall(require, '../../etc/passwd'))
    assert(not select(2, pcall(vfs.read, '/etc/passwd')) or not pcall(vfs.read, '/etc/passwd'))
    assert(loadstring('return secret')() == nil)
    secret, print, math = 'stolen', nil, nil";

#[test]
fn no_mod_can_change_the_libraries_the_api_or_another_mods_globals() {
    let names = crate::api_fuzz::global_names().join(" ");
    for (file, event) in [SIMULATION, CLIENT] {
        let victim = format!(
            "secret = 'kept'
            events.on('{event}', function() print(secret, math.floor(1.5), ('a'):upper(), game.tick, planted, game[1]) end)"
        );
        let meddler = format!("local NAMES = '{names}' {MEDDLER}");
        let sandbox = Sandbox::new(&[(&format!("victim/{file}"), &victim), (&format!("meddler/{file}"), &meddler)]);
        assert_eq!(sandbox.play("victim meddler", 1).lines(), ["kept\t1\tA\t1\tnil\tnil"]);
    }
}

#[test]
fn a_handle_does_not_give_away_another_mods_task() {
    let sandbox = Sandbox::new(&[
        (
            "victim/init.lua",
            "events.on('start', function() events.emit('started', task.spawn(function() task.wait(0.1) print('ends') end)) end)",
        ),
        (
            "meddler/init.lua",
            "events.on('started', function(given) handle = given end)
            events.on('tick', function()
                if not handle:is_active() then return end
                assert(not pcall(coroutine.close, handle._thread) and not pcall(coroutine.resume, handle._thread))
            end)",
        ),
    ]);
    assert_eq!(sandbox.play("victim meddler --exec 'wait 2; reload'", 9).lines(), ["ends"]);
}
