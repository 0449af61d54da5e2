//! `tidelock bisect`.

use crate::support::{Run, Sandbox};

/// Answers `poll` by adding its id to the list.
const VOTES: &str = "events.on('poll', function(votes) votes[mod.id] = true end)";

/// Runs `fault` at tick 5, if `condition` holds of the votes.
fn poller(condition: &str, fault: &str) -> String {
    format!(
        "events.on('tick', function()
            local votes = {{}}
            events.emit('poll', votes)
            if game.tick == 5 and {condition} then {fault} end
        end)"
    )
}

/// The voters `a` to `f`, and `m`.
fn crowd(source: &str) -> Sandbox {
    let sandbox = Sandbox::script(source);
    ["a", "b", "c", "d", "e", "f"].iter().for_each(|id| sandbox.write(&format!("{id}/init.lua"), VOTES));
    sandbox
}

#[track_caller]
fn finds(sandbox: &Sandbox, line: &str, ids: &str) -> Run {
    let run = sandbox.run(&format!("bisect {line}")).exits(0);
    assert_eq!(run.stdout, format!("{ids}\n"), "{}", run.stderr);
    run
}

#[test]
fn three_mods_that_fail_together_are_found_among_two_hundred_in_few_trials() {
    let sandbox = Sandbox::new(&[]);
    let ids: Vec<String> = (0..200).map(|number| format!("m{number:03}")).collect();
    ids.iter().for_each(|id| sandbox.write(&format!("{id}.lua"), VOTES));
    sandbox.write("m090.lua", poller("votes.m017 and votes.m181", "error('clash')"));
    let run = finds(&sandbox, &format!("{} --ticks 6", ids.join(",")), "m017 m090 m181").says("clash");
    let trials = run.stderr.split("found in ").nth(1).unwrap().split(' ').next().unwrap();
    assert!(trials.parse::<u32>().unwrap() <= 22, "{}", run.stderr);
}

#[test]
fn dependencies_stay_and_so_does_the_order_that_a_dropped_mod_caused() {
    let sandbox = crowd(&poller("votes.b and votes.f", "error('clash')"));
    sandbox.write("a/mod.toml", "[dependencies]\nf = '*'");
    sandbox.write("b/mod.toml", "[dependencies]\nd = '*'");
    finds(&sandbox, "a m b c f --ticks 6", "f m d b").says("could not be left out: d");
}

#[test]
fn another_error_that_comes_of_removing_a_mod_does_not_count() {
    let sandbox = crowd(&poller("true", "error(votes.e and 'clash at ' .. #votes - math.random() or 'no e')"));
    // `a` cannot even load without `f`.
    sandbox.write("a/init.lua", "events.on('mods_loaded', function() assert(mod.find('f')) end)");
    finds(&sandbox, "a b c d e f m --ticks 6", "e m");
}

#[test]
fn a_mod_that_only_undoes_anothers_workaround_is_left_out() {
    let sandbox = crowd(&poller("votes.e and (votes.f or not votes.a)", "error('clash')"));
    finds(&sandbox, "a b c d e f m --ticks 6", "e m");
}

#[test]
fn load_errors_are_found_whether_the_mod_was_named_or_not() {
    let sandbox = crowd("assert(not mod.find('c'), 'not beside c')");
    finds(&sandbox, "a b c d m", "c m").says("not beside c");
    finds(&sandbox, "--ticks 1", "c m");
}

#[test]
fn a_suspension_is_found() {
    let sandbox = crowd(&poller("votes.d", "while true do\nlocal t = {}\nt[1] = tostring(t)\nend"));
    finds(&sandbox, "a b c d m --ticks 6 --set script_timeout_ms=150", "d m").says("suspended");
}

#[test]
fn a_mode_a_level_a_setting_and_an_action_may_go_with_their_mod() {
    let sandbox = crowd(&poller("votes.c", "error('clash')"));
    sandbox.write("a/init.lua", "game.mode('duel', {}) input.action('jump', {}) console.var('gain', 1)");
    sandbox.write("a/mod.toml", "[settings.size]\ndefault = 1");
    sandbox.write("a/levels/yard.toml", "");
    sandbox.put("keys.txt", "2 jump on");
    let line = "a b c m --ticks 6 --mode duel --level a/levels/yard.toml --set a.size=2 --set gain=2 --input keys.txt";
    finds(&sandbox, line, "c m").says("without the mode `duel`");

    sandbox.write("m/init.lua", poller("game.current_mode == 'a:duel'", "error('clash')"));
    finds(&sandbox, line, "a m");
    sandbox.run("bisect a m --mode dual").exits(1).says("unknown mode `dual`");
    sandbox.run("bisect a m --set gian=2").exits(2).says("did you mean `gain`");
}

#[test]
fn an_error_can_be_chosen_by_its_text_or_place() {
    let sandbox = crowd(&poller("votes.c", "error('clash')"));
    sandbox.write("a/init.lua", "events.on('start', function() error('old news') end)");
    finds(&sandbox, "a b c m --ticks 6", "a");
    finds(&sandbox, "a b c m --ticks 6 --error clash", "c m");
    finds(&sandbox, "a b c m --ticks 6 --error m/init.lua:4", "c m");
    sandbox.run("bisect a b c m --ticks 6 --error other").exits(1).says("no error mentions `other`");
}

#[test]
fn a_save_brings_its_mods_and_nothing_is_written() {
    let sandbox = crowd(&poller("votes.b", "error('clash')"));
    let scribbles = "events.on('tick', function() game.save('early') game.write_level('x', '') print('hi') end)";
    sandbox.play("a b c m --save early", 3);
    sandbox.write("a/init.lua", scribbles);
    let state = || {
        let files = std::fs::read_dir(sandbox.path("savegames")).unwrap().count();
        (files, std::fs::read(sandbox.path("savegames/early.save")).unwrap())
    };
    let before = state();
    finds(&sandbox, "--load early --ticks 2", "b m").says("tick 5");
    assert!(state() == before && !sandbox.path("mods/my_levels").exists());
}

#[test]
fn a_replay_gives_its_input_to_each_set_through_a_reload() {
    let pressed = "votes.e and game.players()[1]:action('jump')";
    let sandbox = crowd(&poller(pressed, "error('clash')"));
    sandbox.write("b/init.lua", "input.action('jump', {})");
    sandbox.put("keys.txt", "4 jump on");
    let line = "a b c e m --headless --ticks 8 --input keys.txt --exec 'wait 2; reload' --record bug.replay";
    sandbox.run(line).exits(0).says("clash");
    finds(&sandbox, "--replay bug.replay", "b e m");
    finds(&sandbox, "m f e b --replay bug.replay", "m e b");
    sandbox.run("bisect --replay bug.replay --ticks 4 --slow 60000").exits(1).says("nothing to bisect");
}

#[test]
fn mods_that_are_given_by_path_are_told_apart() {
    let sandbox = Sandbox::new(&[]);
    sandbox.put("pack/a/init.lua", VOTES);
    sandbox.put("pack/b/init.lua", VOTES);
    sandbox.put("m.lua", poller("votes.b", "error('clash')"));
    finds(&sandbox, "./pack m.lua --ticks 6", "b m");
}

#[test]
fn a_slow_tick_is_found() {
    // The watchdog ends the loop, so the tick is as long on any machine.
    let sandbox = crowd(&poller("votes.b", "while true do end"));
    finds(&sandbox, "a b m --ticks 6 --slow 400 --set script_timeout_ms=450", "b m").says("as tick 5 is");
}

#[test]
fn nothing_to_reproduce_is_a_failure_with_no_ids() {
    let sandbox = crowd(&poller("votes.b", "error('clash')"));
    assert_eq!(sandbox.run("bisect a b m --ticks 4").exits(1).says("no script fails").stdout, "");
    sandbox.run("bisect a b --exec 'lua error(1)'").exits(1).says("no mod is to blame");
    sandbox.run("bisect a --slow 0").exits(2).says("above 0");
}
