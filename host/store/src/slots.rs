//! Saves by name, in one folder.

use std::path::{Path, PathBuf};
use std::time::SystemTime;
use std::{fs, io};

use crate::error::SaveError;
use crate::file::{PREVIOUS, read_meta};
use crate::meta::Meta;

const EXTENSION: &str = ".save";

/// The folder of saves.
#[derive(Clone, Debug)]
pub struct Slots {
    dir: PathBuf,
}

/// A save found by [`Slots::list`].
#[derive(Debug)]
pub struct Slot {
    /// Its name.
    pub name: String,
    /// Its file.
    pub path: PathBuf,
    /// What it says of itself, or why that cannot be read.
    pub meta: Result<Meta, SaveError>,
}

impl Slots {
    /// Uses a folder, which need not exist yet.
    pub fn new(dir: impl Into<PathBuf>) -> Slots {
        Slots { dir: dir.into() }
    }

    /// The folder.
    pub fn dir(&self) -> &Path {
        &self.dir
    }

    /// The file of a slot. Any name is safe to pass: the result is a plain file in the folder on every system.
    pub fn path_of_slot(&self, name: &str) -> Result<PathBuf, SaveError> {
        match broken_rule(name) {
            Some(reason) => Err(SaveError::BadSlot { name: name.to_owned(), reason }),
            None => Ok(self.dir.join(format!("{name}{EXTENSION}"))),
        }
    }

    /// The file that a player means: a path if the text ends in `.save`, else a slot. Not for text from scripts.
    pub fn resolve(&self, text: &str) -> Result<PathBuf, SaveError> {
        if text.to_ascii_lowercase().ends_with(EXTENSION) { Ok(text.into()) } else { self.path_of_slot(text) }
    }

    /// The saves in the folder, newest first, with the damaged ones and without the previous ones.
    pub fn list(&self) -> Result<Vec<Slot>, SaveError> {
        let entries = match fs::read_dir(&self.dir).and_then(Iterator::collect::<io::Result<Vec<_>>>) {
            Err(error) if error.kind() == io::ErrorKind::NotFound => Vec::new(),
            entries => entries.map_err(|source| SaveError::reading(&self.dir, source))?,
        };
        let slot = |entry: fs::DirEntry| {
            let name = entry.file_name().to_string_lossy().strip_suffix(EXTENSION)?.to_owned();
            let path = entry.path();
            (!name.ends_with(PREVIOUS) && path.is_file()).then(|| Slot { name, meta: read_meta(&path), path })
        };
        let mut slots: Vec<Slot> = entries.into_iter().filter_map(slot).collect();
        slots.sort_by_cached_key(|slot| (std::cmp::Reverse(modified(&slot.path)), slot.name.clone()));
        Ok(slots)
    }

    /// The file for the next autosave: the first unused of `autosave-1` to `autosave-KEEP`, else the oldest.
    pub fn next_autosave(&self, keep: usize) -> PathBuf {
        let path = |number: usize| self.dir.join(format!("autosave-{number}{EXTENSION}"));
        let now = SystemTime::now();
        let mut used = Vec::new();
        for number in 1..=keep {
            let Some(time) = modified(&path(number)) else { return path(number) };
            // One dated in the future is from before the clock was put back; it must not outlive all the others.
            used.push((time <= now, time, number));
        }
        path(used.into_iter().min().map_or(1, |(_, _, number)| number))
    }
}

fn modified(path: &Path) -> Option<SystemTime> {
    fs::metadata(path).and_then(|metadata| metadata.modified()).ok()
}

fn broken_rule(name: &str) -> Option<&'static str> {
    let lower = name.to_ascii_lowercase();
    if name.is_empty() || name.len() > 200 {
        Some("it must have between 1 and 200 bytes")
    } else if name.contains(|letter: char| letter.is_control() || r#"/\:*?"<>|"#.contains(letter)) {
        Some(r#"it may not contain control characters or any of / \ : * ? " < > |"#)
    } else if name.starts_with(['.', ' ']) || name.ends_with(['.', ' ']) {
        Some("it may not start or end with a dot or a space")
    } else if lower.ends_with(EXTENSION) || lower.ends_with(PREVIOUS) {
        Some("it may not end in `.save` or `.previous`")
    } else if is_windows_device(&lower) {
        Some("Windows keeps that name for a device")
    } else {
        None
    }
}

fn is_windows_device(lower: &str) -> bool {
    let stem = lower.split('.').next().unwrap_or_default().trim_end();
    let port = stem.strip_prefix("com").or_else(|| stem.strip_prefix("lpt"));
    matches!(stem, "con" | "prn" | "aux" | "nul" | "conin$" | "conout$")
        || port.is_some_and(|digit| digit.chars().count() == 1 && "0123456789¹²³".contains(digit))
}
