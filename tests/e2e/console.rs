//! Commands, variables and settings.

use crate::support::{Sandbox, assert_has};

const COUNTS: &str = "
    local count = 0
    events.on('start', function() print('start') end)
    events.on('tick', function() count = count + 1 end)
    console.command('count', 'says how far it is', function() print(count) end)";

#[test]
fn commands_run_in_order_between_ticks_and_wait_holds_back_the_rest() {
    let run = Sandbox::script(COUNTS).play("m --exec 'count; wait 3; count' --exec 'wait 2; count'", 5);
    assert_eq!(run.lines(), ["start", "0", "3", "5"]);
}

#[test]
fn lua_keeps_its_own_semicolons_and_quotes() {
    let mut game = Sandbox::script(COUNTS).host(&["m"]);
    game.command(r#"lua local count = 7; count = count + 1; print(count); count; lua print('a; count', "\"; quit")"#);
    assert_eq!(game.prints(), ["start", "8", "0", "a; count\t\"; quit"]);
}

fn two_mods() -> Sandbox {
    let source = "world.class('guard', {}) greeting = 'of ' .. mod.id";
    Sandbox::new(&[("a/init.lua", source), ("b/init.lua", source)])
}

#[test]
fn lua_runs_as_the_last_mod_named_or_as_the_chosen_one() {
    let (sandbox, ask) = (two_mods(), "lua print(world.spawn('guard').class, greeting)");
    let mut game = sandbox.host(&["b", "a"]);
    assert_eq!(game.command(ask).prints(), ["a:guard\tof a"]);
    assert_has(&game.command("help lua").said(), "it now runs as `a`");
    assert_eq!(game.command("lua_mod b").command(ask).prints(), ["b:guard\tof b"]);
    assert_eq!(game.command("lua_mod console; lua print(greeting)").prints(), ["nil"]);
    assert_has(&game.command("lua_mod absent; lua print(1)").said(), "there is no loaded mod `absent`");
    assert_eq!(game.command("lua_mod \"\"").command(ask).prints(), ["a:guard\tof a"]);
}

#[test]
fn a_replay_knows_which_mod_lua_ran_as() {
    let (sandbox, ask) = (two_mods(), "lua print(world.spawn(\"guard\").class)");
    let played = sandbox.play(&format!("a b --record r.replay --exec '{ask}; lua_mod a; {ask}'"), 2);
    assert_eq!(played.lines(), ["b:guard", "a:guard"]);
    assert_eq!(sandbox.run("replay r.replay --headless").exits(0).lines(), played.lines());
}

#[test]
fn lua_runs_as_no_mod_while_the_last_is_suspended() {
    let mut game = Sandbox::script("kept = 7").host(&["m"]);
    assert_has(&game.command("script_timeout_ms 50; lua while true do end").said(), "mod `m` ran for too long");
    assert_eq!(game.command("script_timeout_ms 60000; lua print(kept, world.count())").prints(), ["nil\t0"]);
    assert_has(&game.command("help lua").said(), "it now runs as `console`");
    assert_has(&game.command("lua_mod m; lua print(kept)").said(), "cannot run as `m`, which is suspended");
    assert_eq!(game.command("reload; lua print(kept)").prints(), ["7"]);
}

#[test]
fn a_mods_command_gets_words_with_quotes_around_spaces() {
    let mut game = Sandbox::script("console.command('tell', '', function(...) print(...) end)").host(&["m"]);
    assert_eq!(
        game.command(r#"tell it's "one; word" c:\dir; tell again"#).prints(),
        ["it's\tone; word\tc:\\dir", "again"]
    );
}

#[test]
fn a_bad_command_is_explained_each_time_and_the_next_still_runs() {
    let mut game = Sandbox::script(COUNTS).host(&["m"]);
    for (line, complaint) in [
        ("cuont", "did you mean `count`?"),
        ("cuont", "did you mean `count`?"),
        ("save a b", "save [SAVE]"),
        ("wait soon", "a number of ticks"),
        ("time_scale 0", "below the minimum"),
        ("paused perhaps", "`true` or `false`"),
        ("exec nothing.cfg", "cannot read nothing.cfg"),
        ("task restrat", "expected `restart`"),
        ("lua error('oops')", "oops"),
        ("lua error('oops')", "oops"),
    ] {
        assert_has(&game.command(&format!("{line}; count")).said(), complaint);
        assert_eq!(game.prints().last().unwrap(), "0");
    }
}

#[test]
fn variables_are_read_and_set_by_name() {
    let sandbox = Sandbox::script("console.var('gain', 1, 'how much')");
    let run =
        sandbox.play("m --set gain=3 --exec 'gain; fps_max 30; fps_max; set gain 4; gain; fps_max=45; fps_max'", 0);
    let answers: Vec<&str> = run.stderr.lines().filter_map(|line| line.strip_prefix("[tidelock] ")).collect();
    assert_eq!(answers, ["gain = 3", "fps_max = 30", "gain = 4", "fps_max = 45"]);
}

#[test]
fn help_lists_the_hosts_names_and_the_mods() {
    let help = Sandbox::script(COUNTS).run("m --headless --ticks 0 --exec help").exits(0).stderr;
    for part in
        ["quit", "restart", "save", "load", "reload", "lua", "exec", "mods", "script_timeout_ms = 500", "how far"]
    {
        assert_has(&help, part);
    }
}

#[test]
fn exec_runs_files_within_files_and_gives_up_on_one_that_runs_itself() {
    let sandbox = Sandbox::script(COUNTS);
    sandbox.put("outer.cfg", "# first\r\nlua print('a')\r\nexec inner.cfg; lua print('c')\r\n");
    sandbox.put("inner.cfg", "// second\nlua print('b')");
    assert_eq!(sandbox.play("m --exec 'exec outer.cfg; count'", 0).lines(), ["start", "a", "b", "c", "0"]);
    sandbox.put("self.cfg", "exec self.cfg\n".repeat(10));
    let run = sandbox.run("m --headless --exec 'exec self.cfg; count; quit'").exits(0).says("nested");
    assert_eq!(run.lines(), ["start", "0"]);
}

#[test]
fn restart_begins_a_new_game() {
    let sandbox = Sandbox::script(COUNTS);
    let mut game = sandbox.host(&["m"]);
    let fresh = game.host.state_hash();
    assert_eq!(game.ticks(5).command("count; restart").prints(), ["start", "5", "start"]);
    assert_eq!((game.host.current_tick(), game.host.state_hash()), (0, fresh));
}

fn with_a_setting() -> Sandbox {
    Sandbox::new(&[
        ("m/mod.toml", "[settings.guards]\ndefault = 4"),
        (
            "m/init.lua",
            "local guards, ticks = mod.settings.guards, 0
             assert(guards ~= 13, 'unlucky')
             events.on('tick', function() ticks = ticks + 1 print(ticks .. ' ' .. guards) end)",
        ),
    ])
}

#[test]
fn changing_a_setting_reloads_and_one_that_breaks_the_mod_is_taken_back() {
    let sandbox = with_a_setting();
    let mut game = sandbox.host(&["m"]);
    assert_eq!(game.ticks(1).command("m.guards 9").ticks(1).prints(), ["1 4", "2 9"]);
    assert_has(&game.command("m.guards 13").said(), "unlucky");
    assert_eq!(game.command("reload").ticks(1).prints(), ["3 9"]);
}

#[test]
fn a_save_keeps_its_settings_unless_others_are_given() {
    let sandbox = with_a_setting();
    assert_eq!(sandbox.play("m --set m.guards=9 --save s", 1).lines(), ["1 9"]);
    assert_eq!(sandbox.play("--load s", 1).lines(), ["2 9"]);
    assert_eq!(sandbox.play("--load s --set m.guards=2", 1).lines(), ["2 2"]);
    sandbox.write("m/mod.toml", "[settings.guards]\ndefault = 4\nmax = 5");
    assert_eq!(sandbox.play("--load s", 1).says("above the maximum").lines(), ["2 4"]);
}

#[test]
fn the_limits_are_variables() {
    let sandbox = Sandbox::new(&[
        (
            "slow/init.lua",
            "events.on('tick', function() for _ = 1, game.tick == 1 and 3e7 or 1e9 do end print('done') end)",
        ),
        ("fat/init.lua", "local kept = {} events.on('tick', function() for i = 1, 2e5 do kept[i] = {} end end)"),
    ]);
    let mut game = sandbox.host(&["slow"]);
    assert_eq!(game.ticks(1).prints(), ["done"]);
    assert_has(&game.command("script_timeout_ms 1").ticks(1).command("mods").said(), "suspended");
    sandbox.run("fat --headless --ticks 3 --set script_memory_mb=2 --report r.json").exits(0).says("memory");
    assert_eq!(sandbox.json("r.json")["mods"][0]["status"], "suspended");
}

#[test]
fn headless_takes_commands_from_standard_input_and_outlives_its_end() {
    let sandbox = Sandbox::script(COUNTS);
    let mut live = sandbox.spawn("m --headless");
    live.send("lua local _ = timer.after(0.2, function() print('later') game.quit() end)");
    live.close_stdin();
    assert_eq!(live.finish().exits(0).lines(), ["start", "later"]);
}

const SHADOWED: &str = "
    local volume, no_ai = console.var('volume', 7), console.var('no_ai', 'mine')
    console.command('status', 'of the mod', function(word) print(word, volume.value, no_ai.value) end)
    console.command('task', '', function() print(console.get('m:no_ai'), console.get('no_ai')) end)";

#[test]
fn the_id_of_a_mod_reaches_its_names_that_the_host_has_too() {
    let line = "m --set m:volume=3 --exec 'status; m:status a; m:no_ai x; m:status b; m:task; help m:status'";
    let run = Sandbox::script(SHADOWED).play(line, 1).says("tick 0, 0 entities").says("of the mod");
    assert_eq!(run.lines(), ["a\t3\tmine", "b\t3\tx", "x\tfalse"]);
    assert_eq!(run.stderr.matches("is shadowed by the host's").count(), 4, "{}", run.stderr);
}

#[test]
fn check_warns_of_a_shadowed_name() {
    let run = Sandbox::script(SHADOWED).run("check m").exits(0).says("type `m:volume` to reach the mod's");
    assert_has(&run.stdout, "4 warnings");
}

#[test]
fn the_id_of_a_mod_reaches_its_command_that_a_later_mod_has_too() {
    let source = "console.command('who', '', function() print(mod.id) end)";
    let run = Sandbox::new(&[("a/init.lua", source), ("b/init.lua", source)]).play("a b --exec 'who; a:who'", 1);
    assert_eq!((run.lines(), run.stderr.as_str()), (vec!["b", "a"], ""));
}
