//! Text as editors save it.

use encoding_rs::{WINDOWS_1251, WINDOWS_1252};
use tidelock_vfs::decode_text;

use crate::fixture::{Game, assert_one, unicode_forms};

#[test]
fn every_form_of_unicode_gives_the_same_lines() {
    for text in ["-- Привет, мир\nprint('é')\n\nreturn 1\n", "x"] {
        for bytes in unicode_forms(text) {
            let game = Game::with(&[]);
            game.write("lamp.lua", &bytes);
            assert_eq!(game.clean().vfs.read_text("lamp/init.lua").unwrap(), text, "{bytes:?}");
        }
    }
}

#[test]
fn windows_code_pages_are_told_apart() {
    for text in ["print('Привет, мир')", "-- да", "'\\nЁжик в тумане'", "name = 'Її світло'"]
    {
        assert_eq!(decode_text(&WINDOWS_1251.encode(text).0, None), text);
    }
    for text in ["print('Größe')", "-- déjà créé à Noël", "¿Señor? € “a”", "ação é", "20°"] {
        assert_eq!(decode_text(&WINDOWS_1252.encode(text).0, None), text);
    }
}

#[test]
fn one_stray_byte_does_not_garble_utf8() {
    assert_eq!(decode_text(&["Привет ".as_bytes(), b"\xE9"].concat(), None), "Привет \u{fffd}");
}

#[test]
fn the_manifest_settles_a_doubtful_encoding_but_leaves_unicode_alone() {
    let game = Game::with(&[("lamp/new.txt", "я")]);
    game.write("lamp/old.txt", b"\xFF");
    game.write("lamp/mod.toml", b"name = '\xDF'\nencoding = 'cp1251'");
    let vfs = game.clean().vfs;
    assert_eq!(decode_text(b"\xFF", None), "ÿ");
    assert_eq!(["old", "new"].map(|name| vfs.read_text(&format!("lamp/{name}.txt")).unwrap()), ["я", "я"]);
    assert_eq!(vfs.mods()[0].manifest.name, "Я");
}

#[test]
fn a_manifest_keeps_its_first_key_and_line_numbers_in_every_encoding() {
    let text = "dependencies = ['base']\nname = 'Лампа'\n\nverson = '1'\n";
    for bytes in unicode_forms(text).into_iter().chain([WINDOWS_1251.encode(text).0.into_owned()]) {
        let game = Game::with(&[("base.lua", "")]);
        game.write("lamp/mod.toml", bytes);
        let plan = game.named(&["lamp"]).unwrap();
        assert_eq!(plan.vfs.mods()[1].manifest.name, "Лампа");
        assert_one(&plan.problems, &["lamp/mod.toml:4"]);
    }
}
