//! `tidelock folders`, and other ways of saying where things are.

use std::fs;
use std::io::{self, IsTerminal};
use std::path::{Path, PathBuf};

use clap::ValueEnum;
use tidelock_vfs::Problem;

use super::{print_rows, to_stdout};
use crate::Config;
use crate::voice::Voice;

#[derive(Clone, Copy, Debug, ValueEnum)]
pub(super) enum Folder {
    /// Where new mods go
    Mods,
    /// Where save slots are
    Saves,
}

pub(super) fn run(only: Option<Folder>, config: &Config) -> Result<(), Problem> {
    let (mods, saves) = (&config.mods_dirs[0], &config.saves_dir);
    match only {
        Some(Folder::Mods) => print_path(&make(mods)?),
        Some(Folder::Saves) => print_path(&make(saves)?),
        None => {
            make(mods).and(make(saves))?;
            let row = |name: &str, path: &PathBuf| vec![name.to_owned(), absolute(path).display().to_string()];
            print_rows(&Vec::from_iter(
                config.mods_dirs.iter().map(|dir| row("mods", dir)).chain([row("saves", saves)]),
            ))
        }
    }
}

/// Says in one line where mods and saves go.
pub(super) fn tell(config: &Config, voice: &Voice) {
    let mods = &config.mods_dirs[0];
    // One that was named and is missing may be a slip, and a game can be played where none can be made.
    if has_default_mods_dir(config) {
        let _ = fs::create_dir_all(mods);
    }
    let (mods, saves) = (absolute(mods), absolute(&config.saves_dir));
    voice.reply(&format!("mods go in {}, and saves in {}", mods.display(), saves.display()));
}

pub(super) fn has_default_mods_dir(config: &Config) -> bool {
    config.mods_dirs == Config::default().mods_dirs
}

/// Makes a folder if it is missing, and returns its whole path.
pub(super) fn make(folder: &Path) -> Result<PathBuf, Problem> {
    let made = fs::create_dir_all(folder);
    made.map_err(|error| Problem::error(format!("cannot make the folder {}: {error}", folder.display())))?;
    Ok(absolute(folder))
}

/// A hidden folder within `folder`, in which to get things ready that are then renamed into place.
pub(super) fn workshop(folder: &Path) -> io::Result<tempfile::TempDir> {
    tempfile::Builder::new().prefix(".tmp").tempdir_in(absolute(folder))
}

pub(super) fn absolute(path: &Path) -> PathBuf {
    std::path::absolute(Path::new(".").join(path)).unwrap_or_else(|_| path.to_owned())
}

/// Prints a path as a command's result. A script gets its very bytes.
pub(super) fn print_path(path: &Path) -> Result<(), Problem> {
    if io::stdout().is_terminal() {
        return print_rows(&[vec![path.display().to_string()]]);
    }
    to_stdout(|output| output.write_all(path.as_os_str().as_encoded_bytes()).and_then(|()| writeln!(output)))
}
