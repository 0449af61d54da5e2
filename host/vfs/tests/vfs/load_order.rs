//! Which mods load, and in what order.

use tidelock_vfs::{Plan, Selection};

use crate::fixture::{Game, assert_one, ids, strings, zip};

fn skipped(plan: &Plan) -> Vec<&str> {
    plan.skipped.iter().map(|skipped| skipped.id.as_str()).collect()
}

/// Adds a dependant of `a` and a bystander, and expects one message with `words`, whether `a` is found or named.
#[track_caller]
fn assert_a_is_stopped(mods: &[(&str, &str)], running: &[&str], words: &[&str]) {
    let game = Game::of_mods(&[mods, &[("fan", "dependencies = ['a']"), ("z", "")]].concat());
    let plan = game.all();
    assert_eq!(ids(&plan), [running, &["z"]].concat());
    assert_one(&plan.problems, &[words, &["warning", "`fan`"]].concat());
    assert_eq!(plan.skipped.last().unwrap().reason, "it needs `a`, which is skipped");
    assert_one(&game.named(&["fan", "b"]).unwrap_err(), &[words, &["error"]].concat());
}

#[test]
fn a_missing_dependency_gets_one_message() {
    let words = ["`a` needs `weathr`, which is not installed", "did you mean `weather`?"];
    assert_a_is_stopped(&[("a", "dependencies = ['weathr']"), ("b", ""), ("weather", "")], &["b", "weather"], &words);
}

#[test]
fn a_dependency_that_is_too_old_gets_one_message() {
    let mods = [("a", "dependencies.b = '>=2.0'"), ("b", "version = '1.4'")];
    assert_a_is_stopped(&mods, &["b"], &["`b` >=2.0, but version 1.4.0 is installed"]);
}

#[test]
fn a_conflict_gets_one_message() {
    assert_a_is_stopped(&[("a", "conflicts = ['b']"), ("b", "")], &["b"], &["`a` conflicts with `b`"]);
    let plan = Game::of_mods(&[("a", "conflicts = ['b']"), ("b", "conflicts = ['a']")]).all();
    assert_eq!((ids(&plan), plan.problems.len()), (vec!["a"], 1));
}

#[test]
fn a_cycle_gets_one_message_with_the_ring() {
    let mods = [("a", "dependencies = ['b']"), ("b", "dependencies = ['c']"), ("c", "dependencies = ['a']")];
    assert_a_is_stopped(&mods, &[], &["a -> b -> c -> a"]);
    assert_a_is_stopped(&[("a", "dependencies = ['a']"), ("b", "")], &["b"], &["a -> a"]);
}

#[test]
fn a_broken_dependency_is_blamed_once() {
    assert_a_is_stopped(&[("a", "dependencies.b = '>=1'"), ("b", "version = ")], &[], &["b/mod.toml:1"]);
}

#[test]
fn dependencies_come_first_and_then_the_order_given() {
    let game = Game::of_mods(&[("a", "dependencies = ['lib']"), ("b", ""), ("c", ""), ("lib", "enabled = false")]);
    let plan = game.named(&["c", "A", "b", "c"]).unwrap();
    assert_eq!(ids(&plan), ["c", "lib", "a", "b"]);
    assert_eq!(plan.vfs.mods().iter().map(|it| it.named).collect::<Vec<_>>(), [true, false, true, true]);
    assert_eq!(ids(&game.clean()), ["lib", "a", "b", "c"]);
}

#[test]
fn a_disabled_mod_loads_only_when_asked_for() {
    let game = Game::of_mods(&[("a", "optional_dependencies = ['b']"), ("b", "enabled = false")]);
    assert_eq!(ids(&game.clean()), ["a"]);
    assert_eq!(ids(&game.named(&["a", "b"]).unwrap()), ["b", "a"]);
}

#[test]
fn mods_that_optionally_depend_on_each_other_both_load() {
    let game = Game::of_mods(&[("a", "optional_dependencies.b = '*'"), ("b", "optional_dependencies.a = '*'")]);
    assert_eq!(ids(&game.clean()), ["a", "b"]);
    assert_eq!(ids(&game.named(&["b", "a"]).unwrap()), ["b", "a"]);
    game.write("a/mod.toml", "dependencies.b = '*'");
    assert_eq!(ids(&game.clean()), ["b", "a"]);
}

#[test]
fn an_optional_dependency_of_the_wrong_version_only_warns() {
    let plan = Game::of_mods(&[("a", "optional_dependencies.b = '>=2'"), ("b", "version = '1'")]).all();
    assert_eq!(ids(&plan), ["b", "a"]);
    assert_one(&plan.problems, &["`b` >=2", "1.0.0"]);
}

#[test]
fn a_thousand_mods_load_in_one_chain() {
    let game = Game::with(&[("m0/init.lua", "")]);
    for n in 1..1000 {
        let manifest = format!("dependencies = ['m{}']\noptional_dependencies = ['m{}']", n - 1, n + 1);
        match n % 2 {
            0 => game.write(&format!("m{n}/mod.toml"), manifest),
            _ => game.write(&format!("m{n}.zip"), zip(&[("mod.toml", &manifest)])),
        }
    }
    assert_eq!(ids(&game.clean()), (0..1000).map(|n| format!("m{n}")).collect::<Vec<_>>());
    game.write("m0/mod.toml", "dependencies = ['m999']");
    assert_one(&game.all().problems, &["cycle", "m500 -> m499"]);
}

#[test]
fn a_wanted_mod_that_is_missing_or_in_conflict_is_skipped() {
    let game = Game::of_mods(&[("a", ""), ("b", ""), ("new", "conflicts = ['a']"), ("other", "")]);
    let catalog = game.scan();
    let selection =
        Selection { named: strings(&["new"]), wanted: strings(&["b", "gone", "a"]), ..Selection::default() };
    let plan = catalog.select(&selection).unwrap();
    assert_eq!((ids(&plan), skipped(&plan)), (vec!["b", "new"], vec!["gone", "a"]));
    assert_one(&plan.problems[..1], &["warning", "`gone`", "not installed"]);
}

#[test]
fn an_excluded_mod_takes_its_dependants_along() {
    let game = Game::of_mods(&[("a", ""), ("b", "dependencies = ['a']"), ("c", "")]);
    let catalog = game.scan();
    let mut selection =
        Selection { excluded: vec![("a".into(), "its init.lua failed".into())], ..Selection::default() };
    let plan = catalog.select(&selection).unwrap();
    assert_eq!((ids(&plan), skipped(&plan)), (vec!["c"], vec!["a", "b"]));
    assert_eq!(plan.skipped[0].reason, "its init.lua failed");
    selection.named = strings(&["b"]);
    assert_one(&catalog.select(&selection).unwrap_err(), &["its init.lua failed"]);
}

#[test]
fn a_misspelt_name_fails_with_a_suggestion() {
    assert_one(&Game::of_mods(&[("patrol", "")]).named(&["partol"]).unwrap_err(), &["did you mean `patrol`?"]);
}

#[test]
fn the_default_mode_is_the_last_named_mods_or_else_the_first_loaded() {
    let game =
        Game::of_mods(&[("a", "default_mode = 'x'"), ("b", "default_mode = 'a:y'"), ("c", "dependencies = ['a']")]);
    for (named, mode) in [(&[][..], "a:x"), (&["a", "b", "c"], "a:y"), (&["b", "a"], "a:x"), (&["c"], "a:x")] {
        assert_eq!(game.named(named).unwrap().default_mode.as_deref(), Some(mode));
    }
}
