use std::io::{BufRead, BufReader};
use std::path::Path;
use std::process::{Command, Stdio};
use std::time::Duration;
use std::{env, fs, thread};

use tidelock_store::{Save, SaveError, previous_path, read_meta, read_save, write_save};

use crate::support::*;

fn tick(path: &Path) -> u64 {
    read_save(path).unwrap().meta.tick
}

fn names(folder: &Path) -> Vec<String> {
    let entries = fs::read_dir(folder).unwrap();
    let mut names: Vec<_> = entries.map(|entry| entry.unwrap().file_name().into_string().unwrap()).collect();
    names.sort();
    names
}

/// A folder, and the path of a slot in it that has been saved at ticks 1 and 2.
fn saved_twice() -> (tempfile::TempDir, std::path::PathBuf) {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("new/quick.save");
    (1..=2).for_each(|tick| write_save(&path, &sample_save(tick)).unwrap());
    (folder, path)
}

#[test]
fn the_save_before_is_kept() {
    let (_folder, path) = saved_twice();
    assert_eq!((tick(&path), tick(&previous_path(&path))), (2, 1));
    assert_eq!(read_meta(&path).unwrap(), sample_save(2).meta);
    assert_eq!(names(path.parent().unwrap()), ["quick.previous.save", "quick.save"]);
}

#[test]
fn a_damaged_save_offers_the_previous_one_only_if_that_is_whole() {
    let (_folder, path) = saved_twice();
    fs::write(&path, with_member(&fs::read(&path).unwrap(), "scripts", Vec::clear)).unwrap();
    let message = read_save(&path).unwrap_err().to_string();
    assert!(message.contains("quick.save is damaged: in `scripts`") && message.contains("quick.previous.save"));
    fs::write(previous_path(&path), "junk").unwrap();
    assert!(matches!(read_save(&path), Err(SaveError::Damaged { previous: None, .. })));
}

#[test]
fn a_damaged_save_never_replaces_a_good_previous_one() {
    let (_folder, path) = saved_twice();
    fs::write(&path, "junk").unwrap();
    write_save(&path, &sample_save(3)).unwrap();
    assert_eq!((tick(&path), tick(&previous_path(&path))), (3, 1));
}

#[test]
fn a_missing_save_and_a_folder_are_told_apart() {
    let folder = tempfile::tempdir().unwrap();
    assert!(matches!(read_save(folder.path().join("none.save")), Err(SaveError::Missing { .. })));
    assert!(matches!(read_meta(folder.path()), Err(SaveError::Io { action: "read", .. })));
    assert!(matches!(write_save(folder.path(), &Save::default()), Err(SaveError::Io { action: "write", .. })));
}

#[test]
fn temporary_files_are_removed_unless_their_writer_lives() {
    let (_folder, path) = saved_twice();
    fs::write(path.with_file_name(".tidelock-1-0.tmp"), "stale").unwrap();
    let living = fs::File::create(path.with_file_name(".tidelock-2-0.tmp")).unwrap();
    living.lock().unwrap();
    write_save(&path, &sample_save(3)).unwrap();
    assert_eq!(names(path.parent().unwrap()), [".tidelock-2-0.tmp", "quick.previous.save", "quick.save"]);
}

/// Runs a test again in a child process, where `SAVE_FOR_EVER` makes it save until it fails or is killed.
fn writer(mut command: Command, test: &str, path: &Path) -> Command {
    command.args(["--exact", test, "--nocapture"]).env("SAVE_FOR_EVER", path).stdout(Stdio::piped());
    command
}

fn act_as_writer_if_asked() {
    let Some(path) = env::var_os("SAVE_FOR_EVER") else { return };
    let mut save = Save { scripts: records(2000), ..sample_save(0) };
    for tick in 3..5000 {
        save.meta.tick = tick;
        match write_save(&path, &save) {
            Ok(()) => println!("saved"),
            Err(error) => {
                println!("{error}");
                break;
            }
        }
    }
    std::process::exit(0);
}

#[test]
fn a_killed_writer_leaves_whole_saves() {
    act_as_writer_if_asked();
    let (_folder, path) = saved_twice();
    let mut dice = Dice::new(1);
    for _ in 0..25 {
        let this = Command::new(env::current_exe().unwrap());
        let mut child = writer(this, "disk::a_killed_writer_leaves_whole_saves", &path).spawn().unwrap();
        let mut lines = BufReader::new(child.stdout.take().unwrap()).lines();
        let saved = lines.any(|line| line.unwrap().ends_with("saved"));
        thread::sleep(Duration::from_micros(dice.below(15_000) as u64));
        child.kill().unwrap();
        child.wait().unwrap();
        assert!(saved && tick(&path) >= 3 && tick(&previous_path(&path)) >= 2);
    }
    write_save(&path, &sample_save(1)).unwrap();
    assert_eq!(names(path.parent().unwrap()).len(), 2);
}

/// A limit on file size fails a write part-way, as a full disk does.
#[cfg(unix)]
#[test]
fn a_write_that_runs_out_of_room_changes_nothing() {
    act_as_writer_if_asked();
    let (_folder, path) = saved_twice();
    let mut shell = Command::new("sh");
    shell.args(["-c", r#"trap "" XFSZ; ulimit -f 8; exec "$0" "$@""#]).arg(env::current_exe().unwrap());
    let output = writer(shell, "disk::a_write_that_runs_out_of_room_changes_nothing", &path).output().unwrap();
    assert!(String::from_utf8_lossy(&output.stdout).contains("could not write"));
    assert_eq!((tick(&path), tick(&previous_path(&path))), (2, 1));
    assert_eq!(names(path.parent().unwrap()).len(), 2);
}
