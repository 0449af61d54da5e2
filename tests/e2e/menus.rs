//! What the menus rest on, as far as it shows without a window. `window_menus.rs` has the rest.

use std::fs;

use tidelock_store::{Save, delete_save, read_save, read_thumbnail, write_save};
use tidelock_view::{Picture, decode_thumbnail};

use crate::support::{Sandbox, assert_has};

#[test]
fn a_headless_run_neither_reads_nor_writes_the_options() {
    let manifest = "[settings.size]\ndefault = 1";
    let sandbox = Sandbox::new(&[("m/init.lua", "print(mod.settings.size)"), ("m/mod.toml", manifest)]);
    let options = "[options]\nvolume = 0.25\n[mods.m]\nsize = 5\n";
    sandbox.put("savegames/options.toml", options);
    let run = sandbox.play("m --exec 'volume; volume 0.5'", 1).says("volume = 1");
    assert_eq!(run.lines(), ["1"]);
    assert_eq!(sandbox.read("savegames/options.toml"), options);
}

#[test]
fn a_title_of_a_mode_must_be_text() {
    let sandbox = Sandbox::script("game.mode('a', {\n  title = {},\n})");
    sandbox.run("m --headless --ticks 0").exits(1).says("`title` of mode `m:a`").says("m/init.lua:2");
}

#[test]
fn the_order_in_the_choices_decides_the_load_order_but_for_dependencies() {
    let sandbox = Sandbox::new(&[
        ("a/init.lua", "print('a')"),
        ("b/init.lua", "print('b')"),
        ("c/init.lua", "print('c')"),
        ("d/init.lua", "print('d')"),
        ("d/mod.toml", "dependencies = ['b']"),
        ("enabled.txt", "-outpost\nOrder: C, gone, d b  # mine\n"),
    ]);
    let run = sandbox.play("", 0);
    assert_eq!(run.lines(), ["c", "b", "d", "a"]);
    assert!(!run.stderr.contains("ignored"), "{}", run.stderr);
    sandbox.run("mods disable a").exits(0);
    assert_has(&sandbox.read("mods/enabled.txt"), "Order: C, gone, d b  # mine");
}

#[test]
fn a_thumbnail_is_no_part_of_the_game_and_a_damaged_one_is_left_out() {
    let sandbox = Sandbox::script("events.on('tick', function() mod.shared.x = math.random() end)");
    sandbox.play("m --save plain", 3);
    let (plain, shown) = (sandbox.path("savegames/plain.save"), sandbox.path("savegames/shown.save"));
    assert_eq!(read_thumbnail(&plain), None);
    write_save(&shown, &Save { thumbnail: Picture::new(8, 6).to_png().ok(), ..read_save(&plain).unwrap() }).unwrap();
    assert_eq!(decode_thumbnail(&read_thumbnail(&shown).unwrap()).unwrap().size(), (8, 6));
    let hash = |slot| sandbox.load(&["m"], slot).host.state_hash();
    assert_eq!(hash("shown"), hash("plain"));

    let mut bytes = fs::read(&shown).unwrap();
    let name = bytes.windows(13).position(|it| it == b"thumbnail.png").unwrap();
    bytes[name + 30] ^= 0xff;
    fs::write(&shown, bytes).unwrap();
    assert_eq!(read_thumbnail(&shown), None);
    assert_eq!(hash("shown"), hash("plain"));
}

#[test]
fn a_thumbnail_that_is_too_large_or_cut_short_is_not_decoded() {
    assert!(decode_thumbnail(&Picture::new(1025, 1).to_png().unwrap()).is_none());
    let png = Picture::new(16, 16).to_png().unwrap();
    assert!(decode_thumbnail(&png[..png.len() / 2]).is_none());
}

#[test]
fn deleting_a_save_also_deletes_the_one_before_it() {
    let sandbox = Sandbox::script("");
    sandbox.play("m --exec 'save a; save a; save b'", 0);
    assert!(sandbox.path("savegames/a.previous.save").exists());
    delete_save(sandbox.path("savegames/a.save")).unwrap();
    let left: Vec<_> = fs::read_dir(sandbox.path("savegames")).unwrap().map(|it| it.unwrap().file_name()).collect();
    assert_eq!(left, ["b.save"]);
}
