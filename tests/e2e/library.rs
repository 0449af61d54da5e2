//! The cases in `tests/library`, each played straight, and then with saves, loads and reloads on the way.
//!
//! A case is a script or a mod's folder, in the folder of its group, with any scripted input in `CASE.input`. It prints
//! `passed` at its end. To try one by hand: `tidelock --headless tests/lua/support/check.lua tests/library/GROUP/CASE.lua`.

use std::fs;
use std::path::{Path, PathBuf};

use crate::support::Sandbox;

const MOST_TICKS: u64 = 1800;
/// About how many times a case is interrupted.
const BREAKS: u64 = 12;

fn tests_path(path: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("tests").join(path)
}

fn passes(case: &Path) {
    let (sandbox, input) = (Sandbox::new(&[]), case.with_extension("input"));
    let input = if input.exists() { format!("--input '{}'", input.display()) } else { String::new() };
    let mods = format!("'{}' '{}'", tests_path("lua/support/check.lua").display(), case.display());
    let play = |options: &str| {
        let line = format!("{mods} {input} --set script_timeout_ms=20000 --report r.json {options}");
        let run = sandbox.play(&line, MOST_TICKS);
        assert!(!run.stderr.contains("warning"), "{}:\n{}", case.display(), run.stderr);
        (run.stdout, sandbox.json("r.json"))
    };
    let (printed, report) = play("");
    assert_eq!(printed.lines().last(), Some("passed"), "{}", case.display());
    let step = (report["tick"].as_u64().unwrap() / BREAKS) | 1;
    let breaks = format!("wait {step}; save s; load s; wait {step}; reload; ").repeat(BREAKS as usize / 2 + 1);
    let (printed_again, report_again) = play(&format!("--exec '{breaks}'"));
    assert_eq!((printed_again, &report_again["state_hash"]), (printed, &report["state_hash"]), "{}", case.display());
}

fn all_pass(group: &str) {
    let paths = fs::read_dir(tests_path("library").join(group)).unwrap().map(|entry| entry.unwrap().path());
    let cases: Vec<_> = paths.filter(|path| path.extension().is_none_or(|ending| ending != "input")).collect();
    assert!(!cases.is_empty());
    cases.iter().for_each(|case| passes(case));
}

macro_rules! groups {
    ($($group:ident)*) => {
        $(#[test]
        fn $group() {
            all_pass(stringify!($group));
        })*

        #[test]
        fn every_group_is_listed() {
            for entry in fs::read_dir(tests_path("library")).unwrap() {
                let name = entry.unwrap().file_name();
                assert!([$(stringify!($group)),*].contains(&name.to_str().unwrap()), "{name:?} is not listed");
            }
        }
    };
}

groups! {
    ai
    bodies
    character
    climate
    common
    fire
    graphs
    hud
    humanoid
    inventory
    life
    machine
    matches
    missions
    navigation
    plants
    players
    turns
    vehicles
    weapons
    wheels
}
