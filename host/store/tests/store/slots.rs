use std::fs;
use std::path::Path;

use tidelock_store::{SaveError, Slots, write_save};

use crate::support::sample_save;

#[test]
fn slot_names_cannot_leave_the_folder_or_name_a_device() {
    let slots = Slots::new("saves");
    let escapes = ["..", "../x", "/etc/x", "a/b", r"a\b", "C:x", "x.save", "x.Previous", "a\0", "a\n", ".x", "x ", ""];
    let devices = ["CON", "nul.txt", "Com1", "LPT²", "aux .x", "conout$"];
    for name in escapes.into_iter().chain(devices).chain(["x".repeat(201).as_str()]) {
        assert!(matches!(slots.path_of_slot(name), Err(SaveError::BadSlot { .. })), "{name:?}");
    }
    for name in ["quick", "Day 3 (night)", "сохранение", "console", "com10", "v1.2"] {
        assert_eq!(slots.path_of_slot(name).unwrap(), Path::new("saves").join(format!("{name}.save")));
    }
}

#[test]
fn text_that_ends_in_save_is_a_path() {
    let slots = Slots::new("saves");
    assert_eq!(slots.resolve("../old/a.save").unwrap(), Path::new("../old/a.save"));
    assert_eq!(slots.resolve("a").unwrap(), Path::new("saves/a.save"));
    assert!(slots.resolve("../old/a").is_err());
}

#[test]
fn autosaves_replace_the_oldest_and_the_list_is_newest_first() {
    let folder = tempfile::tempdir().unwrap();
    let slots = Slots::new(folder.path().join("saves"));
    assert!(slots.list().unwrap().is_empty());
    (1..=7).for_each(|tick| write_save(slots.next_autosave(3), &sample_save(tick)).unwrap());
    let listed: Vec<_> = slots.list().unwrap().into_iter().map(|slot| (slot.name, slot.meta.unwrap().tick)).collect();
    assert_eq!(listed, [("autosave-1".into(), 7), ("autosave-3".into(), 6), ("autosave-2".into(), 5)]);
}

#[test]
fn the_list_shows_a_damaged_save_and_skips_other_files() {
    let folder = tempfile::tempdir().unwrap();
    ["bad.save", "notes.txt"].iter().for_each(|name| fs::write(folder.path().join(name), "junk").unwrap());
    let listed = Slots::new(folder.path()).list().unwrap();
    assert!(matches!(&listed[..], [slot] if slot.name == "bad" && matches!(slot.meta, Err(SaveError::Damaged { .. }))));
}
