//! Both forms of mod list.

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
fn a_list_may_name_folders_and_paths_beside_itself() {
    let game = Game::with(&[("Nice Lamp/mod.toml", "id = 'lamp'"), ("../dev/fan.lua", "")]);
    game.write("../list.txt", "Nice Lamp\ndev\\fan.lua");
    let names = names_of(read_mod_list(&game.path("../list.txt")).unwrap());
    assert_eq!(ids(&game.named(&[&names[0], &names[1]]).unwrap()), ["lamp", "fan"]);
}
