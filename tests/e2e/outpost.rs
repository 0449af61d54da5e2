//! The bundled game's campaign and benchmark, as built into the program.

use crate::support::{PATIENT, Sandbox, assert_has};

#[test]
fn its_own_tests_pass() {
    let run = Sandbox::new(&[]).run(&format!("test outpost --strict {PATIENT}")).exits(0);
    assert_has(&run.stdout, " 0 failed, 0 skipped");
    assert_eq!(run.stderr, "");
}

/// The autopilot only looks at the world and prints values for actions, so this is all that a player could do.
#[test]
fn actions_alone_finish_the_campaign() {
    let sandbox = Sandbox::new(&[
        ("autopilot/mod.toml", include_str!("outpost/autopilot/mod.toml")),
        ("autopilot/init.lua", include_str!("outpost/autopilot/init.lua")),
        ("autopilot/hands.lua", include_str!("outpost/autopilot/hands.lua")),
    ]);
    let mut game = sandbox.host_with(&["outpost", "autopilot"], "outpost.difficulty", "easy");
    let mut story = Vec::<String>::new();
    while story.last().is_none_or(|line| line != "won") {
        assert!(game.host.current_tick() < 10 * 60 * 60, "ten minutes have gone, after {story:?}");
        for line in game.ticks(3).prints() {
            if line.starts_with("action ") {
                game.command(&line);
            } else {
                story.push(line);
            }
        }
    }
    let expected = "jeep roadblock lookout scout burn camp loot trade return prepare first-wave second-wave won";
    assert_eq!(story.join(" "), expected);
}

#[test]
fn with_no_mods_named_outpost_plays_without_the_examples() {
    let sandbox = Sandbox::new(&[]);
    assert_eq!(sandbox.play("--report report.json", 5).stderr, "");
    let mods = sandbox.json("report.json")["mods"].as_array().unwrap().clone();
    assert_eq!(mods.iter().map(|found| &found["id"]).collect::<Vec<_>>(), ["outpost"]);
}

#[test]
fn saving_and_loading_change_nothing_in_the_campaign_or_the_benchmark() {
    let sandbox = Sandbox::new(&[]);
    sandbox.put("keys", "5 skip on\n50 skip off\n60 move 0 1\n60 fire on");
    for options in ["--input keys --ticks 75 --every 35", "--mode benchmark --ticks 120 --every 60"] {
        let run = sandbox.run(&format!("verify outpost {options} {PATIENT}")).exits(0);
        assert_has(&run.stderr, "the game is the same up to tick");
    }
}
