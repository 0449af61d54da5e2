//! `--record`, `tidelock replay` and `tidelock verify`.

use std::fs;

use crate::command_line::STEERED;
use crate::support::{Run, Sandbox};

const DICE: &str = "
    local total = 0
    events.on('tick', function()
        total = total + math.random(6)
        if game.tick % 10 == 0 then print('total', total) end
    end)
    events.on('save_state', function() total = total + 1000 end)
    console.command('cheat', '', function() total = 0 end)";

/// Replays `r.replay`, and insists on the output of the run that recorded it and on the hash in its `r.json`.
#[track_caller]
pub fn replays_as(sandbox: &Sandbox, recorded: &Run) {
    let replayed = sandbox.run("replay r.replay --headless --report again.json").exits(0).says("matches");
    assert!(!replayed.stderr.contains("may not match"), "{}", replayed.stderr);
    assert_eq!(replayed.stdout, recorded.stdout);
    assert_eq!(sandbox.hash_in("again.json"), sandbox.hash_in("r.json"));
}

#[test]
fn a_replay_of_no_mods_takes_none_of_those_that_are_enabled() {
    let sandbox = Sandbox::new(&[]);
    sandbox.run("mods disable outpost").exits(0);
    sandbox.run("--headless --ticks 2 --record r.replay").exits(0);
    sandbox.write("m/init.lua", "print('loaded')");
    assert_eq!(sandbox.run("replay r.replay --headless").exits(0).says("matches").stdout, "");
}

#[test]
fn a_replay_repeats_input_commands_saves_loads_reloads_and_restarts() {
    let sandbox = Sandbox::new(&[("dice/init.lua", DICE), ("dice/mod.toml", "[settings.sides]\ndefault = 6")]);
    sandbox.put("elsewhere/walk.lua", STEERED);
    sandbox.put("keys.txt", "3 jump on\n13 jump off\n15 move 0 1");
    let commands = "wait 12; save s; cheat; wait 20; load s; wait 9; dice.sides 8; wait 20; restart; lua print(1)";
    let options = "--seed 9 --input keys.txt --record r.replay --report r.json";
    let recorded = sandbox.play(&format!("dice elsewhere/walk.lua {options} --exec '{commands}'"), 150);
    fs::remove_dir_all(sandbox.path("savegames")).unwrap();
    replays_as(&sandbox, &recorded);
    assert!(!sandbox.path("savegames").exists());
}

#[test]
fn a_replay_can_start_from_a_save_that_is_gone() {
    let sandbox = Sandbox::script(DICE);
    sandbox.play("m --save s", 25);
    let recorded = sandbox.play("--load s --record r.replay --report r.json", 30);
    fs::remove_dir_all(sandbox.path("savegames")).unwrap();
    replays_as(&sandbox, &recorded);
}

#[test]
fn a_replay_follows_edits_made_while_it_was_recorded() {
    let sandbox = Sandbox::new(&[("m/init.lua", DICE), ("m/data/notes.txt", "unchanged")]);
    let mut live = sandbox.spawn("m --headless --record r.replay --report r.json --exec 'time_scale 5'");
    for (from, to) in [("random(6)", "random(60)"), ("random(60)", "random(600)")] {
        live.prints("total");
        sandbox.edit("m/init.lua", from, to);
        live.says("reloaded");
    }
    live.send("wait 20");
    replays_as(&sandbox, &live.quit());
}

#[test]
fn a_replay_stops_a_mod_at_the_very_point_where_it_timed_out() {
    let sandbox = Sandbox::script(
        "local turns = 0
         events.on('tick', function() while game.tick == 3 do turns = turns + 1 end end)",
    );
    let recorded = sandbox.run("m --headless --ticks 9 --set script_timeout_ms=30 --record r.replay --report r.json");
    replays_as(&sandbox, &recorded.exits(0));
    assert_eq!(sandbox.json("again.json")["mods"][0]["status"], "suspended");
}

#[test]
fn a_replay_that_cannot_match_names_the_mod_that_differs() {
    let sandbox = Sandbox::new(&[("dice/init.lua", DICE), ("base/init.lua", "")]);
    sandbox.play("base dice --record r.replay", 90);
    sandbox.edit("dice/init.lua", "local total", "-- A comment.\nlocal total");
    sandbox.run("replay r.replay --headless").exits(0).says("mod `dice` differs");
    sandbox.edit("dice/init.lua", "random(6)", "random(6) + 1");
    let run = sandbox.run("replay r.replay --headless").exits(1).says("at tick 1: mod `dice` differs");
    assert!(!run.stderr.contains("`base`"), "{}", run.stderr);
    sandbox.remove("dice");
    sandbox.run("replay r.replay --headless").exits(1).says("`dice` is not installed");
}

#[test]
fn a_replay_cut_short_plays_as_far_as_it_goes_and_any_other_file_is_refused() {
    let sandbox = Sandbox::script(DICE);
    let recorded = sandbox.play("m --record r.replay", 200);
    let bytes = fs::read(sandbox.path("r.replay")).unwrap();
    sandbox.put("r.replay", &bytes[..bytes.len() - 1000]);
    let replayed = sandbox.run("replay r.replay --headless").exits(0);
    assert!(replayed.lines().len() > 5 && replayed.stdout != recorded.stdout);
    assert!(recorded.stdout.starts_with(&replayed.stdout));
    sandbox.run("replay mods/m/init.lua --headless").exits(1).says("not a replay");
}

#[test]
fn the_console_cannot_change_a_replay() {
    let sandbox = Sandbox::script(DICE);
    let recorded = sandbox.play("m --record r.replay", 20);
    let replayed = sandbox.run("replay r.replay --headless --exec 'cheat; lua print(1); reload; save s'").exits(0);
    assert_eq!((replayed.stderr.matches("not changed or saved").count(), replayed.stdout), (4, recorded.stdout));
}

#[test]
fn verify_passes_a_sound_game_prints_once_and_leaves_the_players_saves_alone() {
    let source = "events.on('start', function()
        task.spawn(function() for i = 1, 9 do task.wait(0.1) print(i) game.save('s') end end)
    end)";
    let sandbox = Sandbox::new(&[("m/init.lua", source), ("walk/init.lua", STEERED)]);
    sandbox.put("keys.txt", "3 jump on");
    let run = sandbox.run("verify m walk --ticks 12 --input keys.txt").exits(0).says("through 13 saves and loads");
    assert_eq!(run.lines(), ["1", "8 0", "2"]);
    assert!(!sandbox.path("savegames").exists());
}

#[test]
fn verify_names_the_first_tick_the_mod_and_the_value() {
    for event in ["load_state", "save_state"] {
        let source = format!(
            "local stats = {{ armed = false }}
             events.on('{event}', function() if game.tick >= 7 then stats.armed = true end end)"
        );
        let sandbox = Sandbox::new(&[("base/init.lua", ""), ("fickle/init.lua", &source)]);
        sandbox.run("verify base fickle --ticks 20").exits(1).says("tick 7").says("`fickle`").says(".armed: false");
        sandbox.run("verify base fickle --ticks 20 --every 5").exits(1).says("tick 10");
    }
}
