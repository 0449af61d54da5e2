//! Paths, overrides and hashes.

use tidelock_vfs::{normalize, suggest};

use crate::fixture::{Game, assert_one, strings, zip};

#[test]
fn case_and_slash_direction_never_matter() {
    let game = Game::with(&[("Lamp/INIT.LUA", ""), ("Lamp/MOD.TOML", "name = 'L'"), ("Lamp/Art/Glow.PNG", "png")]);
    let vfs = game.clean().vfs;
    for path in ["lamp/art/glow.png", "LAMP\\ART\\GLOW.png", "lamp/./x/..//Art/Glow.PNG"] {
        assert_eq!(vfs.find(path), Some("lamp/Art/Glow.PNG"));
        assert_eq!(vfs.read(path).unwrap(), b"png");
    }
    assert_eq!(vfs.mods()[0].manifest.name, "L");
    assert_eq!(vfs.read_text("@STD/movement.lua").unwrap(), "return 'std'");
}

#[test]
fn files_that_differ_only_in_case_are_reported() {
    let game = Game::with(&[]);
    game.write("lamp.zip", zip(&[("init.lua", ""), ("a.txt", "lower"), ("A.txt", "upper")]));
    let plan = game.all();
    assert_one(&plan.problems, &["`A.txt` and `a.txt`", "letter case", "lamp/a.txt"]);
    assert_eq!(plan.vfs.read_text("lamp/A.txt").unwrap(), "lower");
}

#[test]
fn a_folder_lists_its_children_once_and_in_order() {
    let game = Game::with(&[]);
    game.write(
        "m.zip",
        zip(&["init.lua", "d/B.txt", "D/a.txt", "d/Sub/x", "d/sub/y", "d0", "d2/z"].map(|name| (name, ""))),
    );
    let vfs = game.clean().vfs;
    assert_eq!(vfs.list("M\\d\\"), ["m/D/a.txt", "m/d/B.txt", "m/d/Sub/"]);
    assert_eq!(vfs.list("m"), ["m/D/", "m/d0", "m/d2/", "m/init.lua"]);
    for nothing in ["m/init.lua", "m/none", "m/.."] {
        assert!(vfs.list(nothing).is_empty());
    }
}

#[test]
fn no_path_leaves_its_mount() {
    let game = Game::with(&[("a/init.lua", ""), ("b/init.lua", ""), ("../secret", "")]);
    let vfs = game.clean().vfs;
    for path in ["a/../b/init.lua", "a\\..\\..\\secret", "../secret", "/a/init.lua", "C:\\a", "a/x/../../a/init.lua"] {
        assert_eq!(normalize(path), None, "{path}");
        assert!(!vfs.exists(path));
        assert_one(&[vfs.read(path).unwrap_err()], &["outside its mod"]);
    }
    assert_eq!(normalize("A\\b/../C//./d/").as_deref(), Some("A/C/d"));
}

#[test]
fn a_zip_with_an_entry_that_escapes_is_refused() {
    for name in ["../evil.lua", "a\\..\\..\\evil.lua", "/evil.lua", "C:/evil.lua"] {
        let game = Game::with(&[]);
        game.write("lamp.zip", zip(&[("init.lua", ""), (name, "")]));
        assert_one(&game.named(&["lamp"]).unwrap_err(), &[name, "outside the zip"]);
    }
}

#[cfg(unix)]
#[test]
fn a_link_out_of_the_mods_folder_is_not_followed() {
    for (target, path) in [("../private", "lamp/link/key"), ("../private/key", "lamp/link")] {
        let game = Game::with(&[("lamp/init.lua", ""), ("../private/key", "secret")]);
        game.link("lamp/link", target);
        let plan = game.all();
        assert_one(&plan.problems, &["lamp/link", "leads outside"]);
        assert!(!plan.vfs.exists(path));
    }
}

#[test]
fn a_missing_file_gets_a_suggestion() {
    let game = Game::with(&[("lamp/init.lua", ""), ("lamp/Sound.ogg", "")]);
    let vfs = game.clean().vfs;
    assert_one(&[vfs.read("lamp/suond.ogg").unwrap_err()], &["did you mean `lamp/Sound.ogg`?"]);
    assert_one(&[vfs.read("sound.ogg").unwrap_err()], &["id of a loaded mod"]);
    assert_eq!(suggest("on_updte", ["on_enter", "on_update"]), Some("on_update"));
    assert_eq!(suggest("x", ["y", "on_update"]), None);
}

#[test]
fn the_last_override_wins() {
    let game = Game::with(&[
        ("base/init.lua", "base"),
        ("a/overrides/base/init.lua", "a"),
        ("b/Overrides/BASE/Init.lua", "b"),
    ]);
    for order in [["base", "a", "b"], ["base", "b", "a"]] {
        let vfs = game.named(&order).unwrap().vfs;
        assert_eq!(vfs.read_text("base/init.lua").unwrap(), order[2]);
        assert_eq!(vfs.provider("base/init.lua"), Some(order[2]));
        assert_eq!(vfs.contested(), [("base/init.lua".to_owned(), strings(&order))]);
    }
    assert_eq!(game.named(&["a", "base"]).unwrap().vfs.provider("base/init.lua"), Some("a"));
}

#[test]
fn an_override_with_no_target_is_reported_unless_its_mod_is_optional() {
    let cases = [
        ("base/inti.lua", "did you mean `base/init.lua`?"),
        ("bsae/init.lua", "did you mean `base`?"),
        ("init.lua", "overrides/MOD_ID/PATH"),
        ("@std/movement.lua", "cannot be replaced"),
    ];
    for (target, words) in cases {
        let file = format!("skin/overrides/{target}");
        let game = Game::with(&[("base.lua", ""), (&file, ""), ("skin/overrides/absent/init.lua", "")]);
        game.write("skin/mod.toml", "optional_dependencies = ['absent']");
        let plan = game.all();
        assert_one(&plan.problems, &[&file, words]);
        assert_eq!(plan.vfs.contested(), []);
    }
}

#[test]
fn the_content_hash_follows_names_and_bytes_but_not_packaging() {
    let hash = |game: Game| game.clean().vfs.content_hash("m");
    let packed = Game::with(&[]);
    packed.write("m.zip", zip(&[("m-main/init.lua", "1"), ("m-main/.DS_Store", "")]));
    let original = hash(packed);
    assert_eq!(original, hash(Game::with(&[("m/init.lua", "1")])));
    assert_ne!(original, hash(Game::with(&[("m/init.lua", "2")])));
    assert_ne!(original, hash(Game::with(&[("m/client.lua", "1")])));
}
