//! Mod lists and lock files.

use tidelock_vfs::{ModList, Problem, read_mod_list};

use crate::fixture::{Game, assert_one, ids, unicode_forms};

fn read(bytes: impl AsRef<[u8]>) -> Result<Vec<String>, Vec<Problem>> {
    let game = Game::with(&[]);
    game.write("list.txt", bytes);
    read_mod_list(&game.path("list.txt")).map(names_of).map_err(|problem| vec![problem])
}

fn names_of(list: ModList) -> Vec<String> {
    let ModList::Names(names) = list else { panic!("it was taken for a lock file") };
    names
}

#[test]
fn a_plain_list_reads_in_every_encoding() {
    for bytes in unicode_forms("outpost\n# comment\n\n  лампа  # why\n\"My Mod\"\nPack #2") {
        assert_eq!(read(bytes).unwrap(), ["outpost", "лампа", "My Mod", "Pack #2"]);
    }
    assert_eq!(read(b"\xEB\xE0\xEC\xEF\xE0\r\n").unwrap(), ["лампа"]);
}

#[test]
fn mod_organizers_list_is_read_from_the_bottom() {
    for bytes in unicode_forms("# generated\n+Last One\n-off\n+Weapons_separator\n*DLC: x\n+first\n") {
        assert_eq!(read(bytes).unwrap(), ["first", "Last One"]);
    }
}

#[test]
fn a_list_that_mixes_the_forms_or_names_nothing_is_refused() {
    assert_one(&read("+a\n\nb").unwrap_err(), &["list.txt:3", "mixes"]);
    for text in ["", "# nothing", "- a\n- b"] {
        assert_one(&read(text).unwrap_err(), &["names no mod"]);
    }
    assert_one(&[read_mod_list("no-such-list.txt".as_ref()).unwrap_err()], &["cannot read", "no-such-list.txt"]);
}

#[test]
fn a_list_of_a_later_format_is_refused_as_such() {
    for text in ["tidelock-list 2\nlamp", "tidelock-lock 2\nlamp", "tidelock-lock 2 signed\nlamp 1.0.0 blake3:00"] {
        assert_one(&read(format!("# Written later\n{text}")).unwrap_err(), &["list.txt:2", "a later version"]);
    }
    assert_eq!(read("tidelock-tools\nlamp  # was blake3:5c0f").unwrap(), ["tidelock-tools", "lamp"]);
}

/// Players' lock files and saves hold such hashes, so the way to make one can never change.
#[test]
fn a_lock_of_the_first_format_still_holds() {
    let game = Game::with(&[("m/init.lua", "return 1\n"), ("m/Lib/É.txt", "x"), ("m/.hidden", "y")]);
    let hash = "8d382a0193848da516d0c448d620bbcedfe14e69867321a82dceecc803c72d96";
    game.write("../mods.lock", format!("tidelock-lock 1\nm 0.0.0 blake3:{hash}\n"));
    let Ok(ModList::Lock(lock)) = read_mod_list(&game.path("../mods.lock")) else { panic!("it is no lock") };
    assert_eq!(lock.verify(&game.scan(), &[]), Ok(vec!["m".to_owned()]));
}

#[test]
fn a_list_may_name_folders_and_paths_beside_itself() {
    let game = Game::with(&[("Nice Lamp/mod.toml", "id = 'lamp'"), ("../dev/fan.lua", "")]);
    game.write("../list.txt", "Nice Lamp\ndev\\fan.lua");
    let names = names_of(read_mod_list(&game.path("../list.txt")).unwrap());
    assert_eq!(ids(&game.named(&[&names[0], &names[1]]).unwrap()), ["lamp", "fan"]);
}
