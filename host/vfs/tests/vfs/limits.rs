//! Input that is too large, too deep or damaged.

use std::fs::File;
use std::io::Cursor;

use tidelock_vfs::limits;
use zip::write::SimpleFileOptions;

use crate::fixture::{Game, assert_one, ids, zip};

/// The mod `big` is skipped with a message, and a bystander runs.
#[track_caller]
fn assert_refused(game: &Game, words: &str) {
    game.write("small.lua", "");
    let plan = game.all();
    assert_one(&plan.problems, &["`big`", words]);
    assert_eq!(ids(&plan), ["small"]);
}

/// A zip whose table of contents claims `size` bytes for each file.
fn zip_claiming(size: u32, files: &[(&str, &str)]) -> Game {
    let mut bytes = zip(files);
    for at in 0..bytes.len() {
        if bytes[at..].starts_with(b"PK\x01\x02") {
            bytes[at + 24..at + 28].copy_from_slice(&size.to_le_bytes());
        }
    }
    let game = Game::with(&[]);
    game.write("big.zip", bytes);
    game
}

#[test]
fn a_zip_that_is_too_large_packed_or_unpacked_is_refused() {
    assert_refused(&zip_claiming(3 << 30, &[("init.lua", "a"), ("more", "b")]), "limit of 4 GiB");
    let game = Game::with(&[]);
    File::create(game.path("big.zip")).unwrap().set_len(limits::ARCHIVE_BYTES + 1).unwrap();
    assert_refused(&game, "limit of 4 GiB");
}

#[test]
fn a_zip_with_too_many_entries_is_refused() {
    let mut writer = zip::ZipWriter::new(Cursor::new(Vec::new()));
    for n in 0..=limits::ENTRIES {
        writer.add_directory(n.to_string(), SimpleFileOptions::default()).unwrap();
    }
    let game = Game::with(&[]);
    game.write("big.zip", writer.finish().unwrap().into_inner());
    assert_refused(&game, "100001 entries");
}

#[test]
fn a_file_is_never_unpacked_beyond_its_stated_size_or_the_limit() {
    for (size, words) in [(10, "damaged"), (1 << 30, "limit of 512 MiB")] {
        let game = zip_claiming(size, &[("init.lua", &" ".repeat(100_000))]);
        assert_one(&[game.all().vfs.read("big/init.lua").unwrap_err()], &["big/init.lua", words]);
    }
}

#[test]
fn folders_that_nest_too_deep_are_refused() {
    let deepest = format!("big/{}x", "d/".repeat(limits::PATH_DEPTH - 1));
    assert!(Game::with(&[("big/init.lua", ""), (&deepest, "")]).clean().vfs.exists(&deepest));
    let too_deep = deepest.replace('x', "d/x");
    let files = [("big/init.lua", ""), (&too_deep, "")];
    assert_refused(&Game::with(&files), "limit of 32");
    let game = Game::with(&[]);
    game.write("big.zip", zip(&files));
    assert_refused(&game, "limit of 32");
}

#[test]
fn wrappers_are_searched_only_so_far() {
    let wrapped = |depth: usize| Game::with(&[(&format!("{}lamp/init.lua", "w/".repeat(depth)), "")]);
    assert_eq!(ids(&wrapped(limits::WRAPPERS).clean()), ["lamp"]);
    assert_one(wrapped(limits::WRAPPERS + 1).scan().problems(), &["at most 6 folders down"]);
}

#[test]
fn a_huge_or_deeply_nested_manifest_is_refused() {
    assert_refused(&Game::of_mods(&[("big", &"#".repeat(2 << 20))]), "limit of 1 MiB");
    assert_refused(&Game::of_mods(&[("big", &format!("name = {}", "[".repeat(100_000)))]), "not valid TOML");
}

#[test]
fn a_damaged_zip_never_gives_wrong_bytes() {
    let text = "print('a lamp that glows')";
    let sound = zip(&[("init.lua", text)]);
    let game = Game::with(&[]);
    for at in 0..sound.len() {
        game.write("big.zip", &sound[..at]);
        assert_one(&game.all().problems, &["damaged or incomplete"]);
        let mut flipped = sound.clone();
        flipped[at] ^= 1 << (at % 8);
        game.write("big.zip", flipped);
        if let Ok(read) = game.all().vfs.read_text("big/init.lua") {
            assert_eq!(read, text, "byte {at}");
        }
    }
}
