//! A temporary folder of mods, and three ways to play them: the program to its end ([`Sandbox::run`]), the program
//! while it runs ([`Sandbox::spawn`]), and a host in this process ([`Sandbox::host`]).

mod game;
mod live;

use std::io::{Cursor, Write};
use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::Arc;
use std::time::{Duration, Instant};
use std::{fs, thread};

use tempfile::TempDir;

pub use game::Game;
pub use live::{Live, Run};

/// Only a test that has failed waits this long.
pub const PATIENCE: Duration = Duration::from_secs(60);
/// The option with which a loaded machine suspends no mod. [`Sandbox::play`] and hosts have it unless they set their own.
pub const PATIENT: &str = "--set script_timeout_ms=20000";

/// A working folder with `mods/` in it, so that the program also keeps its saves there, in `savegames/`.
/// It lasts as long as any [`Game`] that was started in it.
pub struct Sandbox(Arc<TempDir>);

impl Sandbox {
    /// Takes paths below `mods/`, such as `patrol/init.lua`, with their contents.
    pub fn new(files: &[(&str, &str)]) -> Self {
        let sandbox = Self(Arc::new(tempfile::tempdir().unwrap()));
        fs::create_dir(sandbox.path("mods")).unwrap();
        files.iter().for_each(|(path, text)| sandbox.write(path, text));
        sandbox
    }

    /// One mod, `m`, with this `init.lua`.
    pub fn script(source: &str) -> Self {
        Self::new(&[("m/init.lua", source)])
    }

    /// A place in the working folder.
    pub fn path(&self, path: &str) -> PathBuf {
        self.0.path().join(path)
    }

    /// Writes a file in the working folder.
    pub fn put(&self, path: &str, contents: impl AsRef<[u8]>) {
        let path = self.path(path);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, contents).unwrap();
    }

    /// Writes a file below `mods/`.
    pub fn write(&self, path: &str, contents: impl AsRef<[u8]>) {
        self.put(&format!("mods/{path}"), contents);
    }

    /// Replaces text, which must be there, in a file below `mods/`.
    #[track_caller]
    pub fn edit(&self, path: &str, from: &str, to: &str) {
        let text = self.read(&format!("mods/{path}"));
        assert_has(&text, from);
        self.write(path, text.replace(from, to));
    }

    /// Removes a file or folder below `mods/`.
    pub fn remove(&self, path: &str) {
        let path = self.path("mods").join(path);
        if path.is_dir() { fs::remove_dir_all(path) } else { fs::remove_file(path) }.unwrap();
    }

    /// Reads a text file from the working folder.
    #[track_caller]
    pub fn read(&self, path: &str) -> String {
        fs::read_to_string(self.path(path)).unwrap()
    }

    /// Reads a JSON file, such as a report, from the working folder.
    #[track_caller]
    pub fn json(&self, path: &str) -> serde_json::Value {
        serde_json::from_str(&self.read(path)).unwrap()
    }

    /// The `state_hash` of a report, which must have one.
    #[track_caller]
    pub fn hash_in(&self, report: &str) -> String {
        self.json(report)["state_hash"].as_str().unwrap().to_owned()
    }

    /// The program, with no display. `line` is split at spaces, except within 'single quotes'.
    pub fn command(&self, line: &str) -> Command {
        let mut command = program(self.0.path());
        for (index, part) in line.split('\'').enumerate() {
            if index % 2 == 0 {
                command.args(part.split_whitespace())
            } else {
                command.arg(part)
            };
        }
        command
    }

    /// Runs the program to its end.
    pub fn run(&self, line: &str) -> Run {
        self.spawn(line).finish()
    }

    /// Runs the program headless for some ticks, and insists that no script fails.
    #[track_caller]
    pub fn play(&self, line: &str, ticks: u64) -> Run {
        let patient = if line.contains("script_timeout_ms") { "" } else { PATIENT };
        self.run(&format!("{line} --headless --strict --ticks {ticks} {patient}")).exits(0)
    }

    /// The `state_hash` at the end of [`Self::play`].
    #[track_caller]
    pub fn hash_after(&self, line: &str, ticks: u64) -> String {
        self.play(&format!("{line} --report hash.json"), ticks);
        self.hash_in("hash.json")
    }

    /// Starts the program.
    pub fn spawn(&self, line: &str) -> Live {
        self.start(self.command(line))
    }
}

/// The built program, to be run in `folder`, which is also its home.
pub fn program(folder: &Path) -> Command {
    let mut command = Command::new(env!("CARGO_BIN_EXE_tidelock"));
    command.current_dir(folder).env("HOME", folder);
    for name in ["XDG_DATA_HOME", "DISPLAY", "WAYLAND_DISPLAY", "TIDELOCK_PASSWORD", "TIDELOCK_RCON_PASSWORD"] {
        command.env_remove(name);
    }
    command
}

/// The folder of the repository.
pub fn root() -> &'static Path {
    Path::new(env!("CARGO_MANIFEST_DIR"))
}

/// What a folder holds, in the order of the names.
pub fn paths_in(folder: &Path) -> Vec<PathBuf> {
    let mut paths: Vec<_> = fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path()).collect();
    paths.sort();
    paths
}

/// The files in a folder, and in those within it.
pub fn files_below(folder: &Path) -> Vec<PathBuf> {
    paths_in(folder).into_iter().flat_map(|path| if path.is_dir() { files_below(&path) } else { vec![path] }).collect()
}

/// A zip file of some paths and their contents. Nothing is compressed, so a test can find the bytes to damage.
pub fn zip(files: &[(impl AsRef<str>, impl AsRef<[u8]>)]) -> Vec<u8> {
    let mut zip = zip::ZipWriter::new(Cursor::new(Vec::new()));
    let options = zip::write::SimpleFileOptions::default().compression_method(zip::CompressionMethod::STORE);
    for (path, contents) in files {
        zip.start_file(path.as_ref(), options).unwrap();
        zip.write_all(contents.as_ref()).unwrap();
    }
    zip.finish().unwrap().into_inner()
}

/// How many times their usual number of cases the random tests try.
pub fn fuzz_scale() -> u64 {
    std::env::var("TIDELOCK_FUZZ").map_or(1, |scale| scale.parse().expect("TIDELOCK_FUZZ is a whole number"))
}

/// Fails unless `text` contains `part`, and shows all of `text`.
#[track_caller]
pub fn assert_has(text: &str, part: &str) {
    assert!(text.contains(part), "expected `{part}` in:\n{text}");
}

/// Waits until `is_done` holds, and says whether it came to.
pub fn eventually(is_done: impl FnMut() -> bool) -> bool {
    within(PATIENCE, is_done)
}

fn within(patience: Duration, mut is_done: impl FnMut() -> bool) -> bool {
    let began = Instant::now();
    while !is_done() {
        if began.elapsed() > patience {
            return false;
        }
        thread::sleep(Duration::from_millis(5));
    }
    true
}
