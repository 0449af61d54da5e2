//! The player's own files: console scripts and scripted input in, reports and pictures out.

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

/// Makes the folder of `path`, and then lets `write` make the file.
pub(crate) fn write_with(path: &Path, write: impl FnOnce(&Path) -> io::Result<()>) -> Result<(), Problem> {
    let written = path.parent().map_or(Ok(()), fs::create_dir_all).and_then(|()| write(path));
    written.map_err(|error| Problem::error(format!("cannot write {}: {error}", path.display())))
}
