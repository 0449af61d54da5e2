//! The player's own files: console scripts and scripted input in, reports and pictures out.

use std::io::Write;
use std::path::Path;
use std::{fs, io};

use tidelock_vfs::{Problem, decode_text};

const MOST_BYTES: u64 = 64 << 20;

/// Reads a text file in any encoding that a mod's may have.
pub(crate) fn read_text(path: &Path) -> Result<String, Problem> {
    let read = || match fs::metadata(path)? {
        // A pipe or a device may never answer or end.
        metadata if !metadata.is_file() => Err(io::Error::other("it is not a file")),
        metadata if metadata.len() > MOST_BYTES => Err(io::Error::other("it is larger than 64 MB")),
        _ => fs::read(path),
    };
    let bytes = read().map_err(|error| Problem::error(format!("cannot read {}: {error}", path.display())))?;
    Ok(decode_text(&bytes, None))
}

/// Writes a file so that it is at every instant the old one or the new one, whole. A link to it stays a link.
pub(crate) fn replace(path: &Path, bytes: &[u8]) -> io::Result<()> {
    let path = path.canonicalize().or_else(|_| std::path::absolute(path))?;
    let create = |temporary: &Path| fs::File::create_new(temporary);
    let mut file = tempfile::Builder::new().make_in(path.with_file_name(""), create)?;
    if let Ok(old) = fs::metadata(&path) {
        file.as_file().set_permissions(old.permissions())?;
    }
    file.write_all(bytes)?;
    file.as_file().sync_all()?;
    file.persist(&path).map(drop).map_err(|failure| failure.error)
}

/// Makes the folder of `path`, and then lets `write` make the file.
pub(crate) fn write_with(path: &Path, write: impl FnOnce(&Path) -> io::Result<()>) -> Result<(), Problem> {
    let written = path.parent().map_or(Ok(()), fs::create_dir_all).and_then(|()| write(path));
    written.map_err(|error| cannot_write(path, error))
}

pub(crate) fn cannot_write(path: &Path, error: io::Error) -> Problem {
    Problem::error(format!("cannot write {}: {error}", path.display()))
}

/// Two programs at once take turns in a folder while this is held, where the system can lock one.
pub(crate) fn take_turn(folder: &Path) -> Option<fs::File> {
    fs::File::open(folder).and_then(|it| it.lock().map(|()| it)).ok()
}
