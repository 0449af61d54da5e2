//! Mods as people ship them.

use std::fs::File;
use std::time::SystemTime;

use tidelock_vfs::{Catalog, Origin, Selection, Version};

use crate::fixture::{Game, assert_one, ids, zip};

#[track_caller]
fn assert_lamp_loads(game: &Game) {
    let plan = game.clean();
    assert_eq!(ids(&plan), ["lamp"]);
    assert_eq!(plan.vfs.list("lamp"), ["lamp/init.lua", "lamp/lib/"]);
    assert_eq!(plan.vfs.read_text("lamp/lib/glow.lua").unwrap(), "glow");
}

#[test]
fn a_zip_loads_flat_or_wrapped_with_either_slash() {
    let wrappers = ["", "./", "lamp/", "lamp-main/", "lamp (1)/lamp/", "Lamp-1.2.0/", "lamp-main/src/", "lamp\\"];
    for wrapper in wrappers {
        for glow in ["lib/glow.lua", "lib\\glow.lua"] {
            let game = Game::with(&[]);
            game.write(
                "lamp (2).ZIP",
                zip(&[(&format!("{wrapper}init.lua"), ""), (&format!("{wrapper}{glow}"), "glow")]),
            );
            assert_lamp_loads(&game);
        }
    }
}

#[test]
fn a_folder_loads_however_it_was_unpacked() {
    for root in ["lamp", "Lamp", "lamp-main", "lamp (1)", "lamp (1)/lamp", "lamp - Copy", "Téléchargés ici/lamp v1.2"]
    {
        assert_lamp_loads(&Game::with(&[(&format!("{root}/init.lua"), ""), (&format!("{root}/lib/glow.lua"), "glow")]));
    }
}

#[test]
fn litter_is_no_part_of_a_mod() {
    let files = [
        ("__MACOSX/lamp/._init.lua", ""),
        ("__MACOSX/lamp/init.lua", ""),
        (".DS_Store", ""),
        ("README.md", ""),
        ("lamp/.DS_Store", ""),
        ("lamp/Thumbs.db", ""),
        ("lamp/.git/HEAD", ""),
        ("lamp/init.lua", ""),
        ("lamp/init.lua~", ""),
        ("lamp/lib/glow.lua", "glow"),
    ];
    assert_lamp_loads(&Game::with(&files));
    let game = Game::with(&[]);
    game.write("download.zip", zip(&files));
    assert_lamp_loads(&game);
}

#[test]
fn a_pack_gives_all_its_mods_and_can_be_named() {
    let game = Game::with(&[("other.lua", ""), ("folder pack/c/client.lua", ""), ("folder pack/levels/mod.toml", "")]);
    game.write("Big Pack.zip", zip(&[("mods/a/init.lua", "a"), ("mods/b/mod.toml", ""), ("mods/readme.txt", "")]));
    game.write("folder pack/d.zip", zip(&[("init.lua", "")]));
    assert_eq!(ids(&game.clean()), ["a", "b", "c", "d", "levels", "other"]);
    assert_eq!(ids(&game.named(&["big pack"]).unwrap()), ["a", "b"]);
}

#[test]
fn a_mod_may_hold_only_data_or_overrides() {
    let game = Game::with(&[("base.lua", "old"), ("skin/overrides/base/init.lua", "new"), ("tweak/Data/a.toml", "")]);
    assert_eq!(ids(&game.clean()), ["base", "skin", "tweak"]);
}

#[cfg(unix)]
#[test]
fn symlinked_folders_load() {
    let game = Game::with(&[("../work/init.lua", ""), ("../work/.source/glow.lua", "glow")]);
    game.link("lamp", "../work");
    game.link("lamp/lib", "../work/.source");
    assert_lamp_loads(&game);
}

#[cfg(unix)]
#[test]
fn looping_and_dangling_links_are_reported() {
    let game = Game::with(&[("lamp/init.lua", "")]);
    game.link("lamp/again", "lamp");
    game.link("gone", "../nowhere");
    assert_one(game.scan().problems(), &["gone", "leads nowhere"]);
    assert_one(&game.all().problems, &["lamp/again", "left out"]);
}

#[test]
fn spaces_and_accents_load_in_either_unicode_form() {
    let game = Game::with(&[("Ma Lampe É/init.lua", ""), ("Ma Lampe É/Écran géant.txt", "folder")]);
    game.write("mac.zip", zip(&[("init.lua", ""), ("cafe\u{301}.txt", "zip")]));
    let vfs = game.clean().vfs;
    assert_eq!(vfs.read_text("ma_lampe_é/écran GÉANT.txt").unwrap(), "folder");
    assert_eq!(vfs.read_text("mac/café.txt").unwrap(), "zip");
    assert_eq!(ids(&game.named(&["Ma Lampe É"]).unwrap()), ["ma_lampe_é"]);
}

#[test]
fn names_in_a_zip_from_windows_are_decoded() {
    for (raw, name) in [(b"caf\x82", "café"), (b"\xE1\xA2\xA5\xE2", "свет")] {
        let mut bytes = zip(&[("init.lua", ""), ("XXXX.txt", "found")]);
        while let Some(at) = bytes.windows(4).position(|window| window == b"XXXX") {
            bytes[at..at + 4].copy_from_slice(raw);
        }
        let game = Game::with(&[]);
        game.write("lamp.zip", bytes);
        assert_eq!(game.clean().vfs.read_text(&format!("lamp/{name}.txt")).unwrap(), "found");
    }
}

#[test]
fn a_single_script_is_its_mods_init() {
    let game = Game::with(&[("Hello.lua", "hi"), ("level_2.luau", "two")]);
    let vfs = game.clean().vfs;
    assert_eq!(vfs.list(""), ["@std/", "hello/", "level_2/"]);
    assert_eq!(vfs.read_text("hello/init.lua").unwrap(), "hi");
}

#[test]
fn the_newer_of_two_copies_wins_and_both_are_named() {
    for (folder, packed, winner) in [("1.9", "1.10", "zip"), ("2", "1.10", "folder")] {
        let game =
            Game::with(&[("old/mod.toml", &format!("id='lamp'\nversion='{folder}'")), ("old/init.lua", "folder")]);
        game.write(&format!("lamp-{packed}.zip"), zip(&[("init.lua", "zip")]));
        assert_one(game.scan().problems(), &["two copies", "old (version", "lamp-1.10.zip (version 1.10.0)"]);
        assert_eq!(game.all().vfs.read_text("lamp/init.lua").unwrap(), winner);
    }
}

#[test]
fn of_two_copies_with_one_version_the_later_saved_wins() {
    for (older, newer) in [("lamp", "lamp (1)"), ("lamp (1)", "lamp")] {
        let older = format!("{older}/init.lua");
        let game = Game::with(&[(&older, "old"), (&format!("{newer}/init.lua"), "new")]);
        File::options().write(true).open(game.path(&older)).unwrap().set_modified(SystemTime::UNIX_EPOCH).unwrap();
        assert_eq!(game.all().vfs.read_text("lamp/init.lua").unwrap(), "new");
    }
}

#[test]
fn other_archives_get_a_hint_when_found_named_or_needed() {
    for name in ["lamp.rar", "lamp.7z"] {
        let game = Game::with(&[(name, "Rar!"), ("fan/mod.toml", "dependencies = ['lamp']")]);
        assert_one(game.scan().problems(), &[name, "unpack it"]);
        for asked in ["lamp", "fan", game.path(name).to_str().unwrap()] {
            assert_one(&game.named(&[asked]).unwrap_err(), &["error", name, "unpack it"]);
        }
    }
}

#[test]
fn what_holds_no_mod_is_explained() {
    assert_one(Game::with(&[("lamp/main.lua", "")]).scan().problems(), &["`lamp` holds no mod", "init.lua"]);
    assert_one(Game::with(&[("init.lua", "")]).scan().problems(), &["folder of its own"]);
    assert_one(&Game::with(&[("lamp.zip", "Rar!....")]).all().problems, &["RAR", "unpack it"]);
    let game = Game::with(&[]);
    game.write("outer.zip", zip(&[("inner.zip", "")]));
    assert_one(game.scan().problems(), &["outer.zip/inner.zip", "unpack it"]);
}

#[test]
fn a_found_mod_replaces_a_bundled_one_in_its_place() {
    let mut game = Game::with(&[("alpha.lua", "")]);
    game.bundled = &[("outpost/mod.toml", b"version = '9'"), ("outpost/init.lua", b"bundled")];
    assert_eq!(game.clean().vfs.read_text("outpost/init.lua").unwrap(), "bundled");
    assert_eq!(game.scan().mods()[0].origin, Origin::Bundled);
    game.write("outpost/init.lua", "found");
    let plan = game.clean();
    assert_eq!(ids(&plan), ["outpost", "alpha"]);
    assert_eq!(plan.vfs.read_text("outpost/init.lua").unwrap(), "found");
}

#[test]
fn a_mod_named_by_path_replaces_the_installed_one() {
    let game = Game::of_mods(&[("lamp", "version='2'"), ("../lamp", "version='1'"), ("fan", "dependencies=['lamp']")]);
    for path in ["../lamp", "../lamp/", "../lamp/mod.toml"] {
        let plan = game.named(&["fan", game.path(path).to_str().unwrap()]).unwrap();
        assert_eq!(ids(&plan), ["lamp", "fan"]);
        assert_eq!(plan.vfs.mods()[0].manifest.version, Version::new(1, 0, 0));
    }
    assert_one(&game.named(&["no/such"]).unwrap_err(), &["no/such", "no such file"]);
}

#[test]
fn repeated_and_missing_mods_folders_do_no_harm() {
    let game = Game::with(&[("lamp.lua", "")]);
    let catalog = Catalog::scan(&[game.path(""), game.path("../none"), game.path("../mods")], &[], &[]);
    assert_eq!(catalog.problems(), []);
    assert_eq!(ids(&catalog.select(&Selection::default()).unwrap()), ["lamp"]);
}

#[test]
fn reserved_ids_are_refused() {
    for id in ["std", "Console", "tidelock"] {
        let plan = Game::with(&[(&format!("{id}.lua"), "")]).all();
        assert_one(&plan.problems, &["reserved"]);
        assert!(plan.vfs.mods().is_empty());
    }
}
