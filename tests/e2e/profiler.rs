//! The profiler: phases, callbacks and classes, in the console, the report and the trace.

mod collector;
mod crashes;
mod masks;

use serde_json::Value;
use tidelock::{CallbackReport, Realm, Report};

use crate::support::{Sandbox, assert_has};

/// Each buffer is a kilobyte or a hundred, so that what a callback allocates tells how often it was charged.
const HIVE: &str = "
world.class('bee', {
    on_update = function(self) self.load = buffer.create(1000) end,
    on_call = function(self) buffer.create(100000) end,
})
world.class('drone', { extends = 'bee' })
events.on('start', function()
    for _ = 1, 30 do world.spawn('bee') end
    world.spawn('drone', { name = 'drone' })
end)
events.on('tick', function() world.find('drone'):send('call') events.emit('buzz') end)
timer.every(1 / 6, function() end)";

const LISTENER: &str = "events.on('buzz', function() buffer.create(100000) end)";
const PAINTER: &str = "events.on('frame', function() buffer.create(100000) end)";

fn hive() -> Sandbox {
    Sandbox::new(&[("m/init.lua", HIVE), ("m/client.lua", PAINTER), ("ear/init.lua", LISTENER)])
}

#[track_caller]
fn callback<'a>(report: &'a Report, id: &str, class: Option<&str>, name: &str) -> &'a CallbackReport {
    let is_it = |it: &&CallbackReport| it.mod_id == id && it.class.as_deref() == class && it.name == name;
    report.callbacks.iter().find(is_it).unwrap_or_else(|| panic!("no `{name}` in {:#?}", report.callbacks))
}

/// Calls, and tens of kilobytes allocated.
fn counts(callback: &CallbackReport) -> (u64, u64) {
    (callback.calls, callback.allocated_bytes / 10_000)
}

fn spans(sandbox: &Sandbox, path: &str) -> Vec<Value> {
    sandbox.json(path)["traceEvents"].as_array().unwrap().iter().filter(|it| it["ph"] == "X").cloned().collect()
}

#[test]
fn a_nested_callback_is_charged_to_itself_alone() {
    let mut game = hive().host(&["m", "ear"]);
    let report = game.ticks(5).command("profile reset").ticks(20).host.report();
    assert_eq!(counts(callback(&report, "m", Some("m:bee"), "on_update")), (600, 60));
    assert_eq!(counts(callback(&report, "m", Some("m:drone"), "on_update")), (20, 2));
    assert_eq!(counts(callback(&report, "m", Some("m:drone"), "on_call")), (20, 200));
    assert_eq!(counts(callback(&report, "ear", None, "events.on(buzz)")), (20, 200));
    let outer = callback(&report, "m", None, "events.on(tick)");
    assert_eq!((counts(outer), outer.place.as_deref()), ((20, 0), Some("m/init.lua:11")));
    assert_eq!(callback(&report, "m", None, "timer timer.every()").calls, 2);

    let in_ticks = report.callbacks.iter().filter(|it| it.realm == Realm::Simulation).map(|it| it.cpu_ms).sum::<f64>();
    assert!(in_ticks > 0.0 && in_ticks <= report.tick_ms.mean * 20.0, "{report:#?}");
}

#[test]
fn time_goes_to_the_callback_that_spends_it() {
    let slow = "
        events.on('tick', function() events.emit('work') end)
        events.on('work', function() local sum = 0 for i = 1, 2e6 do sum = sum + math.sin(i) end end)";
    let report = Sandbox::script(slow).host(&["m"]).ticks(10).host.report();
    assert!(
        callback(&report, "m", None, "events.on(work)").cpu_ms > callback(&report, "m", None, "events.on(tick)").cpu_ms
    );
    let dearest = report.tick_phases.iter().max_by(|a, b| a.total_ms.total_cmp(&b.total_ms)).unwrap();
    assert_eq!(dearest.name, "mode");
}

#[test]
fn a_patched_update_is_charged_to_the_mod_that_patched_it() {
    let sandbox = hive();
    sandbox.write("ear/init.lua", "world.patch('m:drone', { on_update = function() buffer.create(100000) end })");
    let report = sandbox.host(&["m", "ear"]).ticks(10).host.report();
    assert_eq!(counts(callback(&report, "ear", Some("m:drone"), "on_update")), (10, 100));
    assert_eq!(counts(callback(&report, "m", Some("m:drone"), "on_update")), (10, 0));
}

#[test]
fn both_realms_are_counted_through_reloads_and_loads_until_a_reset() {
    let mut game = hive().host(&["m", "ear"]);
    let report = game.ticks(4).command("reload").ticks(3).command("save; load").ticks(3).host.report();
    let frame = callback(&report, "m", None, "events.on(frame)");
    assert_eq!((frame.realm, counts(frame)), (Realm::Client, (10, 100)));
    assert_eq!((callback(&report, "m", Some("m:bee"), "on_update").calls, report.profiled_ticks), (300, 10));
    let own: f64 = report.callbacks.iter().filter(|it| it.mod_id == "m").map(|it| it.cpu_ms).sum();
    assert!((report.mods[0].cpu_ms - own).abs() < 1e-6 && report.mods[0].allocated_bytes > 2_300_000, "{report:#?}");
    for name in ["tick", "client", "reload", "save", "load"] {
        assert!(report.frame_phases.iter().any(|phase| phase.name == name && phase.total_ms > 0.0), "{name}");
    }

    let fresh = game.command("profile reset").host.report();
    assert_eq!((fresh.tick, fresh.profiled_ticks, fresh.tick_ms.max), (10, 0, 0.0));
    assert_eq!((fresh.callbacks.len(), fresh.tick_phases.len(), fresh.mods[0].cpu_ms), (0, 0, 0.0));
}

#[test]
fn a_class_holds_what_only_one_of_its_entities_leads_to() {
    let script = "
        local map = { buffer.create(1e7) }
        world.class('mule', {})
        world.class('scout', {})
        events.on('start', function()
            local mule
            for _ = 1, 3000 do mule = world.spawn('mule') mule.pack = { buffer.create(10000) } end
            for _ = 1, 10 do local scout = world.spawn('scout') scout.map, scout.mule = map, mule end
        end)";
    let classes = Sandbox::script(script).host(&["m"]).host.report().classes;
    let found: Vec<_> = classes.iter().map(|it| (it.name.as_str(), it.entities)).collect();
    assert_eq!(found, [("m:mule", 3000), ("m:scout", 10)]);
    assert!((30_000_000..32_000_000).contains(&classes[0].memory_bytes), "{classes:?}");
    assert!((1000..10_000).contains(&classes[1].memory_bytes), "{classes:?}");
}

#[test]
fn the_console_shows_the_profile_and_host_speeds_logs_each_frame() {
    let mut game = hive().host(&["m", "ear"]);
    let said = game.ticks(2).command("host_speeds 1").ticks(3).command("host_speeds 0").ticks(2).said();
    assert_eq!(said.lines().count(), 3, "{said}");
    for part in ["frame ", " ms: tick ", " client ", "| tick: input ", " update ", " physics ", " collect "] {
        said.lines().for_each(|line| assert_has(line, part));
    }
    let said = game.command("profile 50").said();
    for part in
        ["7 ticks", "  physics\n", "  ear\n", "30  m:bee\n", "[m] m:bee on_update\n", "[m, client] events.on(frame)"]
    {
        assert_has(&said, part);
    }
    assert!(game.command("profile 1").said().lines().count() < said.lines().count());
    assert_has(&game.command("profile rest").said(), "expected `reset` or a number of rows");
}

#[test]
fn the_report_can_leave_out_warm_up_and_be_written_in_mid_run() {
    let sandbox = hive();
    sandbox.play("m --report end.json --exec 'wait 10; report early.json; profile reset'", 30);
    let (early, end) = (sandbox.json("early.json"), sandbox.json("end.json"));
    assert_eq!([&early["tick"], &early["profiled_ticks"], &end["tick"], &end["profiled_ticks"]], [10, 10, 30, 20]);
    let phases: f64 = end["tick_phases"].as_array().unwrap().iter().map(|it| it["mean_ms"].as_f64().unwrap()).sum();
    assert!(phases > 0.0 && phases <= end["tick_ms"]["mean"].as_f64().unwrap(), "{end}");
    if cfg!(target_os = "linux") {
        let sizes = ["lua_heap_bytes", "resident_bytes", "peak_resident_bytes"].map(|key| end[key].as_u64().unwrap());
        assert!(sizes.is_sorted(), "{sizes:?}");
    }
}

#[test]
fn a_trace_nests_callbacks_in_phases_and_shows_other_threads_and_changes_nothing() {
    let sandbox = hive();
    sandbox.play("m ear --trace out/t.json --save end --report traced.json", 12);
    sandbox.play("m ear --report plain.json", 12);
    assert_eq!(sandbox.hash_in("traced.json"), sandbox.hash_in("plain.json"));

    let spans = spans(&sandbox, "out/t.json");
    let first = |name: &str| spans.iter().find(|span| span["name"] == name).unwrap_or_else(|| panic!("no `{name}`"));
    let ends =
        |span: &Value| (span["ts"].as_f64().unwrap(), span["ts"].as_f64().unwrap() + span["dur"].as_f64().unwrap());
    for pair in ["tick", "mode", "events.on(tick) m/init.lua:11", "m:drone on_call"].windows(2) {
        let (outer, inner) = (ends(first(pair[0])), ends(first(pair[1])));
        assert!(outer.0 <= inner.0 && inner.1 <= outer.1, "{pair:?}");
    }
    assert_eq!(spans.iter().filter(|span| span["name"] == "tick").count(), 12);
    assert_eq!(first("m:bee on_update")["args"], serde_json::json!({ "mod": "m", "calls": 30 }));
    assert_eq!(first("save")["tid"], first("tick")["tid"]);
    assert_ne!(first("write save")["tid"], first("tick")["tid"]);
}

#[test]
fn jobs_and_sector_reads_are_in_the_trace_and_a_job_counts_toward_its_mod() {
    let script = "
        world.class('eye', {})
        game.mode('play', { level = 'row', run = function()
            world.add_observer(world.spawn('eye'))
            print(jobs.run('work', 21))
        end })";
    let sandbox = Sandbox::new(&[
        ("m/init.lua", script),
        ("m/work.lua", "return function(n) return n * 2 end"),
        ("m/levels/row.toml", "[grid]\nsize = 64\n[[grid.sectors]]\nfrom = [0, 0]\nto = [0, 0]\nfile = 'near.toml'"),
        ("m/levels/near.toml", "[[entity]]\nclass = 'eye'\nposition = [1, 1, 1]"),
    ]);
    assert_eq!(sandbox.play("m --threads 2 --trace t.json --report r.json", 120).lines(), ["42"]);
    let spans = spans(&sandbox, "t.json");
    for (kind, file) in [("read", "near.toml"), ("job", "work.lua")] {
        assert!(spans.iter().any(|it| it["cat"] == kind && it["name"].as_str().unwrap().ends_with(file)), "{kind}");
    }
    let report = sandbox.json("r.json");
    let is_job = |it: &&Value| it["name"].as_str().unwrap().starts_with("job ");
    let job = report["callbacks"].as_array().unwrap().iter().find(is_job).unwrap();
    assert!(job["mod"] == "m" && job["calls"] == 1 && job["cpu_ms"].as_f64() > Some(0.0), "{job}");
}

#[test]
fn a_trace_is_whole_after_a_signal_whatever_a_mod_names_things() {
    let script = r#"
        local name = 'on_"}]\\\n\0\255'
        world.class('odd', { [name] = function() print('called') end })
        events.on('start', function() world.spawn('odd'):send(name:sub(4)) end)
        events.on('"}]\\\n\27', function() end)
        events.on('tick', function() events.emit('"}]\\\n\27') print('tick', game.tick) end)"#;
    let sandbox = Sandbox::script(script);
    let mut game = sandbox.spawn("m --headless --trace t.json --record run.replay");
    game.prints("tick\t3");
    game.terminate();
    let spans = spans(&sandbox, "t.json");
    assert!(spans.iter().any(|span| span["name"].as_str().unwrap().starts_with("events.on(\"}]\\\n\u{1b})")));
    assert!(spans.iter().any(|span| span["name"] == "write save"));

    sandbox.run("replay run.replay --headless --trace again.json").exits(0);
    assert!(self::spans(&sandbox, "again.json").iter().any(|span| span["name"] == "tick"));
}

#[test]
fn a_trace_that_cannot_be_written_fails_the_run_before_it_starts() {
    let run =
        Sandbox::script("print('ran')").run("m --headless --ticks 1 --trace mods").exits(1).says("cannot write mods");
    assert_eq!(run.stdout, "");
}

#[test]
fn entities_are_published_only_in_frames_in_which_a_client_script_looks_at_them() {
    let client = "
        events.on('frame', function()
            assert(game.player.id == 1 and #game.players() == 1 and game.current_mode == nil)
            if game.tick % 5 == 0 then print(world.count(), world.find('drone').name) end
        end)";
    let sandbox = Sandbox::new(&[("m/init.lua", HIVE), ("m/client.lua", client)]);
    let published = || spans(&sandbox, "t.json").iter().filter(|span| span["name"] == "publish").count();
    assert_eq!(sandbox.play("m --trace t.json", 12).lines(), ["31\tdrone"; 2]);
    assert_eq!(published(), 2);
    sandbox.remove("m/client.lua");
    sandbox.play("m --trace t.json", 12);
    assert_eq!(published(), 0);
}
