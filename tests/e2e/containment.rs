//! A mod that runs away is stopped, and the rest of the game goes on.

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
    assert_eq!(sandbox.hash_in("again.json"), sandbox.hash_in("r.json"));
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
    let mut game = sandbox.host_with(&["m"], "script_timeout_ms", "120");
    assert_has(&game.ticks(30).said(), TIME);
    game.host.save("s").unwrap();
    assert_eq!(game.prints(), [""; 0]);
    game.command("script_timeout_ms 50000; reload");
    for mut game in [game, sandbox.load(&["m"], "s")] {
        assert_eq!(game.ticks(1).prints(), ["timer\t3", "task\tkept"]);
    }
}
