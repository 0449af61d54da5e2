//! `mod.toml`, versions and settings.

use tidelock_vfs::{Manifest, SettingValue, parse_version};

use crate::fixture::{Game, assert_one, ids};

fn manifest(text: &str) -> Manifest {
    Game::of_mods(&[("lamp", text)]).clean().vfs.mods()[0].manifest.clone()
}

#[test]
fn versions_are_read_leniently() {
    let cases = [("1.0", "1.0.0"), ("v2", "2.0.0"), (" 1.02 ", "1.2.0"), ("1.2b", "1.2.0-b"), ("1.2.3.4", "1.2.3+4")];
    for (written, meant) in cases {
        assert_eq!(parse_version(written).unwrap().to_string(), meant);
    }
    for written in ["", "latest", "1,2", "1..2", "-1", "99999999999999999999999"] {
        assert_eq!(parse_version(written), None, "{written}");
    }
    assert_eq!(manifest("version = 1.10").version.to_string(), "1.10.0");
}

#[test]
fn an_id_is_the_same_in_capitals_or_full_width_letters() {
    for id in ["Patrol", "ｐａｔｒｏｌ"] {
        assert_eq!(manifest(&format!("id = '{id}'")).id, "patrol");
    }
}

#[test]
fn requirements_are_read_leniently() {
    let cases = [
        ("*", true),
        ("", true),
        (">= v1.0 <2", true),
        ("==1.5.0", true),
        ("1.2", true),
        (">1.5", false),
        ("2", false),
    ];
    for (requirement, is_met) in cases {
        let game =
            Game::of_mods(&[("base", "version='1.5-beta'"), ("lamp", &format!("dependencies.Base='{requirement}'"))]);
        assert_eq!(ids(&game.all()).contains(&"lamp"), is_met, "{requirement}");
    }
}

#[test]
fn an_unknown_key_warns_with_a_suggestion() {
    for (text, guess) in [("\n[dependancies]", "dependencies"), ("[settings.a]\nmaxx=1\ndefault=1", "max")] {
        let plan = Game::of_mods(&[("lamp", text)]).all();
        assert_eq!(ids(&plan), ["lamp"]);
        assert_one(&plan.problems, &["warning", "lamp/mod.toml:2", &format!("did you mean `{guess}`?")]);
    }
}

#[test]
fn a_bad_value_is_reported_with_its_line() {
    let cases = [
        ("version = 'one'", "a version such as"),
        ("name = “Lamp”", "curly quotes"),
        ("name = Lamp", "not valid TOML"),
        ("id = 'a/b'", "letters, digits"),
        ("encoding = 'russian'", "windows-1251"),
        ("conflicts = 'a, b'", "a list of ids"),
        ("dependencies = { base = 'newest' }", "a requirement"),
        ("dependencies = { enabled = false }", "move `enabled` above"),
        ("min_tidelock_version = '>=1'", "a version such as"),
        ("optional_dependencies = { min_tidelock_version = '1' }", "move `min_tidelock_version` above"),
        ("settings.a = { min = 1 }", "no `default`"),
        ("settings.a = { default = 0, min = 1 }", "below the minimum"),
        ("settings.a = { default = '4', min = 1 }", "without quotes"),
        ("settings.a = { default = 1, choices = [1, 'x'] }", "bad choice"),
        ("settings.a = nan", "finite"),
    ];
    for (text, words) in cases {
        let game = Game::of_mods(&[("lamp", &format!("# A lamp\n{text}\n"))]);
        assert_one(&game.named(&["lamp"]).unwrap_err(), &["lamp/mod.toml:2", words]);
    }
}

#[test]
fn a_mod_for_a_later_tidelock_is_told_so_and_nothing_else() {
    let own = env!("CARGO_PKG_VERSION");
    assert_eq!(manifest(&format!("name = 'Lamp'\nmin_tidelock_version = '{own}'")).name, "Lamp");
    let later = "conflicts = { a = '1' }\nmin_tidelock_version = 999.10\nicon = 'a.png'\nlater ? syntax";
    let plan = Game::of_mods(&[("lamp", later), ("other", "")]).all();
    assert_eq!(ids(&plan), ["other"]);
    assert_one(&plan.problems, &["lamp/mod.toml:2", "needs Tidelock 999.10.0 or later", own, "update Tidelock"]);
}

#[test]
fn a_broken_manifest_keeps_its_id_and_stays_disabled() {
    let game = Game::of_mods(&[("folder", "id = 'lamp'\nenabled = false\nname = 'oops")]);
    assert!(game.clean().skipped.is_empty());
    assert_one(&game.named(&["lamp"]).unwrap_err(), &["lamp/mod.toml:3"]);
}

#[test]
fn settings_parse_check_and_round_trip() {
    let settings = manifest(
        "[settings]\nloud = true\nmotto = ''\nguards = { default = 4, min = -1, max = 2_0 }\n\
         level = { default = 'easy', choices = ['easy', 'hard'] }",
    )
    .settings;
    let good = [
        ("loud", "OFF", SettingValue::Bool(false)),
        ("guards", " 0.1", SettingValue::Number(0.1)),
        ("guards", "20", SettingValue::Number(20.0)),
        ("motto", " \"12\" ", SettingValue::Text(" \"12\" ".to_owned())),
    ];
    for (name, text, value) in good {
        assert_eq!(settings[name].parse(text).unwrap(), value);
        assert_eq!(settings[name].parse(&value.to_string()).unwrap(), value);
    }
    let bad = [
        ("guards", "21", "maximum"),
        ("guards", "nan", "finite"),
        ("guards", "1,5", "number"),
        ("level", "x", "`hard`"),
    ];
    for (name, text, why) in bad {
        assert!(settings[name].parse(text).unwrap_err().contains(why), "{text}");
    }
    assert!(settings["loud"].check(&SettingValue::Number(1.0)).is_err());
}
