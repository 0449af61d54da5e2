//! The tests of `stdlib/`, each played straight, and then with saves, loads and reloads on the way.
//!
//! `tests/library` is a mods folder, with a mod for each part of the library. To run one by hand:
//! `tidelock test --mods-dir tests/library GROUP --verify --strict`.

use std::fs;

use crate::support::{PATIENT, Sandbox};

const FOLDER: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/library");

fn all_pass(group: &str) {
    let options = "--verify --strict --limit 30";
    let run = Sandbox::new(&[]).run(&format!("test --mods-dir '{FOLDER}' {group} {options} {PATIENT}")).exits(0);
    assert!(run.stdout.contains(" 0 skipped") && !run.stderr.contains("warning"), "{}{}", run.stdout, run.stderr);
}

macro_rules! groups {
    ($($group:ident)*) => {
        $(#[test]
        fn $group() {
            all_pass(stringify!($group));
        })*

        #[test]
        fn every_group_is_listed() {
            let mods = fs::read_dir(FOLDER).unwrap().map(Result::unwrap);
            for name in mods.map(|entry| entry.file_name()).filter(|name| name != "notes" && name != "props") {
                assert!([$(stringify!($group)),*].contains(&name.to_str().unwrap()), "{name:?} is not listed");
            }
        }
    };
}

groups! {
    ai
    bodies
    cameras
    character
    climate
    common
    fire
    graphs
    graphs_flow
    hud
    hud_widgets
    humanoid
    inventory
    life
    machine
    matches
    missions
    navigation
    plants
    players
    players_clicks
    players_views
    turns
    vehicles
    weapons
    wheels
}
