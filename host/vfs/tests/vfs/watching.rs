//! One save, one report.

use std::fs;
use std::io::Write;
use std::thread::sleep;
use std::time::{Duration, Instant};

use tidelock_vfs::Watcher;

use crate::fixture::{Game, zip};

/// A game that reloads whenever its watcher reports, with a mod `mark` to edit.
struct Live {
    game: Game,
    watcher: Watcher,
    marks: usize,
}

impl Live {
    fn of(game: Game) -> Self {
        game.write("mark/init.lua", "");
        let mut live = Self { game, watcher: Watcher::new().unwrap(), marks: 0 };
        live.reload();
        // Folders are watched only once the first look is over.
        live.assert_quiet();
        live
    }

    fn lamp() -> Self {
        Self::of(Game::with(&[("lamp/init.lua", "old"), ("lamp/lib/glow.lua", "glow")]))
    }

    fn reload(&mut self) {
        self.watcher.follow(&self.game.all().vfs);
    }

    #[track_caller]
    fn next_report(&mut self) -> Vec<String> {
        let deadline = Instant::now() + Duration::from_secs(30);
        loop {
            let changed = self.watcher.poll();
            if !changed.is_empty() {
                return changed;
            }
            assert!(Instant::now() < deadline, "nothing was reported");
            sleep(Duration::from_millis(5));
        }
    }

    /// Any stray report would come before, or with, that of a later edit.
    #[track_caller]
    fn assert_quiet(&mut self) {
        self.marks += 1;
        self.game.write("mark/init.lua", self.marks.to_string());
        assert_eq!(self.next_report(), ["mark/init.lua"]);
    }

    #[track_caller]
    fn assert_reported_once(&mut self, paths: &[&str]) {
        assert_eq!(self.next_report(), paths);
        self.reload();
        self.assert_quiet();
    }
}

#[test]
fn a_save_in_any_manner_is_reported_once() {
    let manners: [fn(&Game, &str); 4] = [
        |game, text| game.write("lamp/init.lua", text),
        |game, text| {
            game.write("lamp/sedX4a9Qz", text);
            game.rename("lamp/sedX4a9Qz", "lamp/init.lua");
        },
        |game, text| {
            game.rename("lamp/init.lua", "lamp/init.lua~");
            sleep(Duration::from_millis(120));
            game.write("lamp/init.lua", text);
        },
        |game, text| {
            game.write("../fresh/init.lua", text);
            game.write("../fresh/lib/glow.lua", "glow");
            fs::remove_dir_all(game.path("lamp")).unwrap();
            game.rename("../fresh", "lamp");
        },
    ];
    let mut live = Live::lamp();
    for (round, save) in manners.iter().chain(&manners[..1]).enumerate() {
        save(&live.game, &format!("v{round}"));
        live.assert_reported_once(&["lamp/init.lua"]);
    }
}

#[test]
fn a_replaced_zip_reports_what_differs() {
    let game = Game::with(&[]);
    game.write("lamp.zip", zip(&[("init.lua", "old"), ("same.txt", "same")]));
    let mut live = Live::of(game);
    live.game.write("lamp.zip", zip(&[("same.txt", "same"), ("init.lua", "new")]));
    live.assert_reported_once(&["lamp/init.lua"]);
}

#[test]
fn a_zip_that_is_copied_in_slowly_is_reported_once() {
    let game = Game::with(&[]);
    game.write("lamp.zip", zip(&[("init.lua", "old")]));
    let mut live = Live::of(game);
    let new = zip(&[("init.lua", "new")]);
    let mut file = fs::File::create(live.game.path("lamp.zip")).unwrap();
    for piece in new.chunks(3) {
        sleep(Duration::from_millis(25));
        file.write_all(piece).unwrap();
    }
    live.assert_reported_once(&["lamp/init.lua"]);
}

#[test]
fn added_and_removed_files_are_reported_together() {
    let mut live = Live::lamp();
    fs::remove_file(live.game.path("lamp/lib/glow.lua")).unwrap();
    live.game.write("lamp/new/deep/a.lua", "a");
    live.assert_reported_once(&["lamp/lib/glow.lua", "lamp/new/deep/a.lua"]);
}

#[test]
fn litter_unchanged_bytes_and_the_games_own_output_are_not_reported() {
    let mut live = Live::of(Game::with(&[("lamp/init.lua", "old"), ("solo.lua", "solo")]));
    let litter = ["lamp/.init.lua.swp", "lamp/4913", "lamp/#init.lua#", "lamp/init.lua~"];
    let output = ["report.json", "shot.png", "a.save", "lamp/shot.png", "lamp/report.json", "lamp/savegames/a.save"];
    litter.iter().chain(&output).for_each(|path| live.game.write(path, "x"));
    live.game.write("lamp/init.lua", "old");
    live.game.write("solo.lua", "solo");
    live.assert_quiet();
    live.game.write("solo.lua", "new");
    live.assert_reported_once(&["solo/init.lua"]);
}

#[test]
fn a_picture_that_the_game_reads_is_not_taken_for_a_screenshot() {
    let mut live = Live::of(Game::with(&[("lamp/init.lua", ""), ("lamp/icon.png", "old")]));
    let vfs = live.game.all().vfs;
    live.watcher.follow(&vfs);
    vfs.read("lamp/icon.png").unwrap();
    live.game.write("lamp/icon.png", "new");
    live.assert_reported_once(&["lamp/icon.png"]);
}

#[test]
fn an_edit_before_a_follow_is_not_lost() {
    let mut live = Live { game: Game::with(&[("lamp/init.lua", "v0")]), watcher: Watcher::new().unwrap(), marks: 0 };
    for text in ["v1", "v2", "v3"] {
        let vfs = live.game.all().vfs;
        vfs.read("lamp/init.lua").unwrap();
        live.game.write("lamp/init.lua", text);
        live.watcher.follow(&vfs);
        assert_eq!(live.next_report(), ["lamp/init.lua"]);
    }
}

#[test]
fn an_edit_that_was_loaded_and_then_undone_is_reported() {
    let mut live = Live::lamp();
    live.game.write("lamp/init.lua", "new");
    let vfs = live.game.all().vfs;
    vfs.read("lamp/init.lua").unwrap();
    live.game.write("lamp/init.lua", "old");
    live.watcher.follow(&vfs);
    live.assert_reported_once(&["lamp/init.lua"]);
}

#[test]
fn the_repair_of_a_skipped_or_deleted_mod_is_reported() {
    let mut live = Live::of(Game::with(&[("broken/mod.toml", "name ="), ("gone.lua", "here")]));
    live.game.write("broken/mod.toml", "name = 'mended'");
    live.assert_reported_once(&["broken/mod.toml"]);
    fs::remove_file(live.game.path("gone.lua")).unwrap();
    live.assert_reported_once(&["gone/init.lua"]);
    live.game.write("gone.lua", "back");
    live.assert_reported_once(&["gone/init.lua"]);
}

#[cfg(unix)]
#[test]
fn an_edit_behind_a_link_is_reported() {
    let game = Game::with(&[("../work/init.lua", "old")]);
    game.link("lamp", "../work");
    let mut live = Live::of(game);
    live.game.write("../work/init.lua", "new");
    live.assert_reported_once(&["lamp/init.lua"]);
}
