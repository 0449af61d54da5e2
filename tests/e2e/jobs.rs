//! `jobs.run`.

use tidelock_store::{Save, StringId, Value};

use crate::support::{Game, PATIENT, Sandbox, assert_has, eventually};

/// A mod `m` whose `start` runs `body` as a task, with `work` as `m/work.lua`.
fn with_job(body: &str, work: &str) -> Sandbox {
    let init = format!("events.on('start', function() task.spawn(function()\n{body}\nend) end)");
    Sandbox::new(&[("m/init.lua", &init), ("m/work.lua", work)])
}

const DOUBLE: &str = "return function(n) return n * 2 end";
const ENDLESS: &str = "return function()\nwhile true do pcall(function() while true do end end) end end";

fn statuses(sandbox: &Sandbox) -> Vec<String> {
    let report = sandbox.json("r.json");
    report["mods"].as_array().unwrap().iter().map(|it| it["status"].as_str().unwrap().to_owned()).collect()
}

#[test]
fn a_result_arrives_on_the_tick_fixed_at_the_call() {
    let body = "print(jobs.run('./work', 4), game.tick) print(jobs.run('work', 5, { delay = 1 }), game.tick)
        print(jobs.run('@m/work', 6, { delay = 0 }), game.tick)";
    for threads in [1, 4] {
        let run = with_job(body, DOUBLE).play(&format!("m --threads {threads}"), 70);
        assert_eq!(run.lines(), ["8\t3", "10\t63", "12\t64"]);
    }
}

#[test]
fn results_timers_and_tasks_of_one_tick_go_by_age_however_long_each_job_takes() {
    let init = "local function job(name, size) task.spawn(function() jobs.run('work', size) print(name) end) end
        events.on('start', function()
            job('slow', 2e7) timer.after(0.05, print, 'timer') job('quick', 1)
        end)
        events.on('tick', function() if game.tick == 3 then print('tick') end end)";
    let work = "return function(size) local sum = 0 for i = 1, size do sum = sum + i end return sum end";
    let sandbox = Sandbox::new(&[("m/init.lua", init), ("m/work.lua", work)]);
    assert_eq!(sandbox.play("m --threads 3", 3).lines(), ["slow", "timer", "quick", "tick"]);
}

#[test]
fn plain_data_is_copied_both_ways_with_its_cycles_and_sharing() {
    let body = "local shared, bytes = { 1, nil, 3 }, buffer.fromstring('a\\0b')
        local input = { a = shared, b = shared, bytes = bytes, again = bytes, at = vector.create(1, 2, 3),
            [1.5] = '\\255', [true] = false, [vector.one] = -0.0, nan = 0 / 0, object = setmetatable({ x = 1 }, {}) }
        input.self = input
        local deep = input
        for _ = 1, 100000 do deep.next = {} deep = deep.next end
        timer.after(0, function() shared[1] = 'too late' end)
        local out = jobs.run('work', input)
        assert(out ~= input and out.self == out and out.a == out.b and out.a[1] == 2 and out.a[3] == 3)
        assert(out.bytes == out.again and buffer.tostring(out.bytes) == 'A\\0b' and buffer.tostring(bytes) == 'a\\0b')
        assert(out.at == vector.create(1, 2, 3) and out[1.5] == '\\255' and out[true] == false)
        assert(1 / out[vector.one] < 0 and out.nan ~= out.nan and out.object.x == 1 and not getmetatable(out.object))
        local depth = 0
        while out.next do out, depth = out.next, depth + 1 end
        print(depth, jobs.run('work'))";
    let work = "return function(it) if it then it.a[1] += 1 buffer.writeu8(it.bytes, 0, 65) end return it end";
    assert_eq!(with_job(body, work).play("m", 6).lines(), ["100000\tnil"]);
}

#[test]
fn what_is_not_plain_is_refused_with_its_path() {
    let init = "world.class('thing', {})
        local function try(...) print((select(2, pcall(jobs.run, ...)):gsub('\\n.*', ''))) end
        events.on('start', function() task.spawn(function()
            try('work', { list = { 1, { on_done = print } } })
            try('work', { target = world.spawn('thing') })
            try('work', { seen = { [{}] = true } })
            try('work', { timer.after(9, print) })
            try('work', { buffer.create(40e6), buffer.create(40e6) })
            try('work', 1)
        end) end)";
    let work = "return function() return { route = coroutine.create(print) } end";
    let run = Sandbox::new(&[("m/init.lua", init), ("m/work.lua", work)]).play("m", 3);
    let expected = [
        "`input.list[2].on_done` is a function, which is not plain data",
        "`input.target` is an entity",
        "`input.seen` has an object as a key",
        "`input[1]` is a player or a handle",
        "`input` is larger than 64 MiB",
        "the job m/work.lua cannot return this: `result.route` is a thread",
    ];
    assert_eq!(run.lines().len(), expected.len());
    run.lines().into_iter().zip(expected).for_each(|(line, part)| assert_has(line, part));
}

#[test]
fn a_wrong_call_says_what_to_do() {
    let said = |body: &str, work: &str| with_job(body, work).host(&["m"]).ticks(3).said();
    assert_has(&said("timer.after(0, function() jobs.run('work') end)", DOUBLE), "wrap the code in task.spawn");
    assert_has(&said("jobs.run('wrok')", DOUBLE), "did you mean `work`?");
    assert_has(&said("jobs.run('work', 1, { dely = 1 })", DOUBLE), "did you mean `delay`?");
    assert_has(&said("jobs.run('work')", "return {}"), "must return a function, and it returned a table");
    assert_has(&said("jobs.run('work')", "\n\nreturn function(("), "m/work.lua:3");
    let at_top_level = Sandbox::new(&[("m/init.lua", "jobs.run('work')"), ("m/work.lua", DOUBLE)]);
    at_top_level.run("m --headless --ticks 1").exits(1).says("`jobs.run` cannot be used while scripts load");
}

#[test]
fn a_job_is_told_what_it_lacks() {
    for (code, part) in [
        ("world.spawn('thing')", "`world` does not exist in a job"),
        ("print(game.tick)", "`game` does not exist in a job"),
        ("events.emit('done')", "`events` does not exist in a job"),
        ("jobs.run('work')", "`jobs` does not exist in a job"),
        ("mod.shared.score = 1", "`mod.shared` does not exist in a job"),
        ("os.clock()", "pass the time in its input"),
        ("data.add('thing', {})", "data can only be changed while mods load"),
    ] {
        let said =
            with_job("jobs.run('work')", &format!("return function()\n{code}\nend")).host(&["m"]).ticks(3).said();
        assert_has(&said, part);
        assert_has(&said, "m/work.lua:2");
    }
}

#[test]
fn a_job_reads_modules_files_data_and_settings_and_prints_when_it_is_due() {
    let work = "local helper = require('@base/helper')
        return function()
            print('in the job') log.info('logged')
            return { helper(), vfs.read('note.txt'), data.get('rifle').damage, mod.settings.size, mod.id }
        end";
    let sandbox = with_job("timer.after(0, print, 'first') print(unpack(jobs.run('work')))", work);
    sandbox.edit("m/init.lua", "events.on", "data.patch('rifle', { damage = 9 }) events.on");
    sandbox.write("m/mod.toml", "dependencies = ['base']\n[settings.size]\ndefault = 1");
    sandbox.write("m/note.txt", "noted");
    sandbox.write("base/helper.lua", "return function() return mod.id end");
    sandbox.write("base/data/guns.toml", "[rifle]\ndamage = 5");
    let run = sandbox.play("m --set m.size=7", 3).says("logged");
    assert_eq!(run.lines(), ["first", "in the job", "base\tnoted\t9\t7\tm"]);
}

#[test]
fn a_job_finds_nothing_of_the_jobs_before_it() {
    let work = "local calls, helper, made = 0, require('helper'), {}
        return function()
            calls, helper.calls, leak = calls + 1, helper.calls + 1, (leak or 0) + 1
            mod.count, package.loaded.count = (mod.count or 0) + 1, (package.loaded.count or 0) + 1
            local set, order = {}, ''
            for i = 1, 50 do set[{ i }] = true end
            for key in pairs(set) do order = order .. key[1] end
            local text = table.concat({ calls, helper.calls, leak, mod.count, package.loaded.count, math.floor(2.5),
                math.random(1e9), tostring(made), tostring({}), order }, ' ')
            math.randomseed(7)
            math = { floor = function() return 'replaced' end }
            return text
        end";
    let sandbox = with_job("for _ = 1, 40 do task.spawn(function() print(jobs.run('work')) end) end", work);
    sandbox.write("m/helper.lua", "return { calls = 0 }");
    let runs = [1, 4].map(|threads| sandbox.play(&format!("m --seed 5 --threads {threads}"), 3));
    let first = runs[0].lines()[0];
    assert!(first.starts_with("1 1 1 1 1 2 "), "{first}");
    runs.iter().for_each(|run| assert_eq!(run.lines(), [first; 40]));
}

#[test]
fn an_error_in_a_job_is_raised_in_its_task_with_the_jobs_line() {
    let work = "return function(thrown)\n\nerror(thrown) end";
    let body = "print(pcall(jobs.run, 'work', 'broken'))
        print(xpcall(jobs.run, function(thrown) return thrown.code end, 'work', { code = 7 }))
        jobs.run('work', 'for good')
        print('not reached')";
    let sandbox = with_job(body, work);
    let mut game = sandbox.host(&["m"]);
    game.ticks(1).command("reload").ticks(3).command("reload");
    assert_eq!(game.ticks(2).prints(), ["false\tm/work.lua:3: broken", "false\t7"]);
    let problem = game.ticks(3).problems().pop().unwrap();
    assert_eq!((&*problem.message, problem.file.as_deref(), problem.line), ("for good", Some("m/work.lua"), Some(3)));
    assert_has(&problem.trace.unwrap(), "at m/init.lua:4");
    assert!(game.ticks(5).prints().is_empty());
}

#[test]
fn a_job_that_overruns_suspends_its_mod_alone_and_replays_exactly() {
    let hog = "return function()\nlocal all = {} while true do all[#all + 1] = table.create(1e4, 0) end end";
    for (work, limit, cause) in [
        (ENDLESS, "script_timeout_ms=50", "ran for too long"),
        (hog, &format!("script_memory_mb=16 {PATIENT}"), "too much memory"),
    ] {
        let sandbox =
            with_job("for _ = 1, 2000 do task.spawn(function() jobs.run('work') print('done') end) end", work);
        sandbox.write("other/init.lua", "events.on('tick', function() print(game.tick) end)");
        let line = format!("m other --headless --ticks 5 --set {limit} --record r.replay --report r.json");
        let recorded = sandbox.run(&line).exits(0).says(cause).says("m/work.lua:2");
        assert_eq!(recorded.lines(), ["1", "2", "3", "4", "5"]);
        assert_eq!(statuses(&sandbox), ["suspended", "running"]);
        let replayed = sandbox.run("replay r.replay --headless").exits(0).says("matches").says(cause);
        assert_eq!(replayed.stdout, recorded.stdout);
    }
}

#[test]
fn a_suspended_job_runs_again_once_its_module_is_mended() {
    let sandbox = with_job("print(jobs.run('work', 21))", ENDLESS);
    let mut game = sandbox.host_with(&["m"], "script_timeout_ms", "120");
    assert_has(&game.ticks(10).said(), "suspended");
    sandbox.write("m/work.lua", DOUBLE);
    assert_eq!(game.command("script_timeout_ms 20000; reload").ticks(1).prints(), ["42"]);
}

#[test]
fn jobs_that_hold_one_tick_up_for_too_long_suspend_their_mod() {
    let work = "return function() local sum = 0 for i = 1, 5e6 do sum = sum + i end end";
    let sandbox = with_job("for _ = 1, 2000 do task.spawn(function() jobs.run('work') print(1) end) end", work);
    let limits = "--set script_load_timeout_ms=1500";
    let recorded = sandbox.run(&format!("m --headless --ticks 5 --threads 2 {limits} --record r.replay")).exits(0);
    assert_has(&recorded.stderr, "start fewer at a time");
    assert_eq!(sandbox.run("replay r.replay --headless").exits(0).says("matches").stdout, recorded.stdout);
}

const BUSY: &str = "total = 0
    events.on('start', function()
        for id = 1, 30 do task.spawn(function()
            while true do
                local result = jobs.run('work', { seed = math.random(1000), id = id }, { delay = id / 60 })
                total = (total * 31 + result.sum) % 1000003
            end
        end) end
    end)";
const SUM: &str = "return function(input)
        math.randomseed(input.seed)
        local sum = input.id
        for _ = 1, 1000 do sum = sum + math.random(100) end
        return { sum = sum }
    end";

#[test]
fn the_hash_is_the_same_on_any_threads_and_through_saves_and_reloads() {
    let sandbox = Sandbox::new(&[("m/init.lua", BUSY), ("m/work.lua", SUM)]);
    let straight = sandbox.hash_after("m --seed 3 --threads 1", 100);
    assert_eq!(sandbox.hash_after("m --seed 3 --threads 8", 100), straight);
    assert_ne!(sandbox.hash_after("m --seed 3 --threads 2 --save s", 41), straight);
    assert_eq!(sandbox.hash_after("--load s --threads 3 --exec reload", 59), straight);
    sandbox.run("verify m --ticks 40 --every 1").exits(0);
}

fn waiting_game(sandbox: &Sandbox, mods: &[&str]) -> Game {
    let mut game = sandbox.host(mods);
    game.ticks(1).command("save s");
    game
}

#[test]
fn a_waiting_job_runs_the_edited_module_after_a_reload_and_not_before() {
    let body = "jobs.run('work', 1, { delay = 0 }) for _ = 1, 2 do print(jobs.run('work', 10), game.tick) end";
    let sandbox = with_job(body, DOUBLE);
    let mut game = waiting_game(&sandbox, &["m"]);
    sandbox.edit("m/work.lua", "n * 2", "n * 3");
    assert_eq!(game.ticks(4).prints(), ["20\t4"]);
    assert_eq!(game.command("reload").ticks(2).prints(), ["30\t7"]);
}

#[test]
fn a_job_whose_module_was_removed_raises_an_error() {
    let sandbox = with_job("print(pcall(jobs.run, 'work', 1))", DOUBLE);
    let mut game = waiting_game(&sandbox, &["m"]);
    sandbox.remove("m/work.lua");
    assert_has(&game.command("reload").ticks(2).prints()[0], "the job m/work.lua no longer exists");
}

#[test]
fn a_job_waits_while_its_own_mod_or_its_modules_is_missing() {
    let sandbox = with_job("print(jobs.run('@base/work', 4))", "");
    sandbox.write("base/init.lua", "");
    sandbox.write("base/work.lua", DOUBLE);
    drop(waiting_game(&sandbox, &["base", "m"]));
    assert!(sandbox.play("m --load s --save s", 10).says("jobs of the missing mod `base`").lines().is_empty());
    assert!(sandbox.play("base --load s --save s", 10).lines().is_empty());
    assert_eq!(sandbox.play("base m --load s", 10).lines(), ["8"]);
}

#[test]
fn a_cancelled_task_never_hears_of_its_job() {
    let init = "world.class('thing', {})
        local function wait() jobs.run('work') print('resumed') end
        events.on('start', function()
            for _ = 1, 1000 do task.spawn(wait):cancel() end
            local thing = world.spawn('thing')
            thing:spawn_task(wait)
            timer.after(0, thing.destroy, thing)
            task.start('self', function() task.find('self'):cancel() wait() end)
            task.start('named', wait)
            task.start('named', function() print(jobs.run('double', 2)) end)
        end)";
    let sandbox = Sandbox::new(&[("m/init.lua", init), ("m/work.lua", ENDLESS), ("m/double.lua", DOUBLE)]);
    for threads in [1, 4] {
        assert_eq!(sandbox.play(&format!("m --threads {threads}"), 10).lines(), ["4"]);
    }
}

#[test]
fn fifty_thousand_jobs_all_arrive() {
    let body = "local total = 0
        for n = 1, 50000 do task.spawn(function() local result = jobs.run('work', n, { delay = n % 20 / 60 }) total += result end) end
        task.wait(0.5) print(total)";
    assert_eq!(with_job(body, DOUBLE).play("m --threads 3", 30).lines(), ["2500050000"]);
}

#[test]
fn large_results_wait_their_turn_and_all_arrive() {
    let body =
        "for n = 1, 40 do task.spawn(function() print(buffer.len(jobs.run('work', n, { delay = n / 60 }))) end) end";
    let run = with_job(body, "return function() return buffer.create(20e6) end").play("m --threads 4", 40);
    assert_eq!(run.lines(), ["20000000"; 40]);
}

#[test]
fn a_jobs_time_is_charged_to_the_mod_that_waited_for_it() {
    let sandbox = with_job("jobs.run('@base/work')", "");
    sandbox.write("base/init.lua", "");
    sandbox.write("base/work.lua", "return function() local sum = 0 for i = 1, 2e7 do sum += i end return sum end");
    let run = sandbox.play("base m --threads 2 --report r.json", 3);
    let cpu = |index: usize| sandbox.json("r.json")["mods"][index]["cpu_ms"].as_f64().unwrap();
    assert!(cpu(1) > 1.0 && cpu(1) > cpu(0), "{run:?}");
}

#[test]
fn a_damaged_input_is_an_error_in_its_task() {
    let sandbox = with_job("print(pcall(jobs.run, 'work', { 'marker', {} }))", "return function() return 'ran' end");
    drop(waiting_game(&sandbox, &["m"]));
    let save = Save::from_bytes(&std::fs::read(sandbox.path("savegames/s.save")).unwrap()).unwrap();
    let is_input = |id: &StringId| save.scripts.string(*id).ends_with(b"marker\x07\0\0\0\0\0\0\0\0");
    let input = (0..save.scripts.string_count() as u32).map(StringId).find(is_input).unwrap();
    let whole = save.scripts.string(input).to_vec();
    for damaged in [&whole[..12], &[7, 255, 255, 255, 3, 0, 0, 0, 0], &[8, 9, 0, 0, 0], &[99], &[]] {
        let mut save = save.clone();
        let damaged = Value::String(save.scripts.add_string(damaged));
        save.scripts
            .values
            .iter_mut()
            .filter(|value| **value == Value::String(input))
            .for_each(|value| *value = damaged);
        sandbox.put("savegames/d.save", save.to_bytes().unwrap());
        assert_has(&sandbox.play("--load d", 3).stdout, "the save has damaged its input");
    }
}

#[test]
fn the_console_answers_while_the_game_waits_for_a_late_job() {
    let sandbox = with_job("jobs.run('./work', nil, { delay = 1 })", ENDLESS);
    let mut live = sandbox.spawn("m --headless --threads 2 --set script_timeout_ms=600000");
    let mut tick = || {
        live.send("lua print('at ' .. game.tick)");
        live.prints("at ")
    };
    assert!(eventually(|| tick() == "59"));
    assert_eq!([(); 5].map(|()| tick()), ["59"; 5]);
    live.quit();
}
